import "./batches.css";
import { Sheet } from "lucide-react";
import { useState } from "react";
import { useQuery } from "../api";
import { ago, Button, Empty, Loaded, moment } from "../kit";
import { useDesk } from "../workflow/desk";
import { Section } from "../workflow/Side";
import { BatchView } from "./BatchView";
import { SheetDialog } from "./SheetDialog";
import { counts, Standing } from "./Standing";

export function BatchesPanel() {
  const { flow } = useDesk();
  const [open, setOpen] = useState<string>();
  const [asking, setAsking] = useState(false);
  const batches = useQuery("/batches", open ? null : { name: flow.id }, { topics: ["run"] });
  if (open) return <BatchView id={open} onBack={() => setOpen(undefined)} />;
  const begin = (
    <Button icon={Sheet} onClick={() => setAsking(true)}>
      Run a sheet
    </Button>
  );
  return (
    <>
      <Loaded query={batches}>
        {(all) =>
          all.length ? (
            <>
              <Section>{begin}</Section>
              <ol className="wf-entries" aria-label="Batches">
                {all.map((batch) => (
                  <li key={batch.id}>
                    <button type="button" className="wf-entry" onClick={() => setOpen(batch.id)}>
                      <span className="grow">
                        <span className="clip">{batch.sheet}</span>
                        <span className="hint" title={moment(batch.started)}>
                          {counts(batch)} · {ago(batch.started)}
                        </span>
                      </span>
                      <Standing batch={batch} />
                    </button>
                  </li>
                ))}
              </ol>
            </>
          ) : (
            <Empty icon={Sheet} title="No batches yet" action={begin}>
              Run this workflow once for each row of a CSV or Excel sheet.
            </Empty>
          )
        }
      </Loaded>
      {asking && <SheetDialog onStarted={setOpen} onClose={() => setAsking(false)} />}
    </>
  );
}
