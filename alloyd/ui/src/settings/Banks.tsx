// Settings: the sites recognised as banks, which capture leaves alone.

import { post, useQuery } from "../api";
import { attempt, Button, Loaded } from "../kit";
import { Section } from "./Section";

export function Banks() {
  const banks = useQuery("/banks", {}, { topics: ["status"] });
  return (
    <Section
      title="Banks"
      about="Always-on capture leaves a site alone once it shows itself to be a bank. A recording there still works."
    >
      <Loaded query={banks}>
        {(all) =>
          all.length ? (
            all.map(({ site, allowed }) => (
              <div key={site} className="row">
                <div className="grow">
                  <p>{site}</p>
                  <p className="hint">{allowed ? "Captured, as you allowed" : "Left alone"}</p>
                </div>
                <Button
                  aria-label={allowed ? `Leave ${site} alone` : `Allow ${site}`}
                  onClick={() => attempt(post("/banks", { site, allowed: !allowed }))}
                >
                  {allowed ? "Leave alone" : "Allow"}
                </Button>
              </div>
            ))
          ) : (
            <p className="muted">No bank has been recognised yet.</p>
          )
        }
      </Loaded>
    </Section>
  );
}
