// Settings: the logins that are shared with runs.

import { useState } from "react";
import { post, useAction, useQuery } from "../api";
import { attempt, Button, FormDialog, Loaded, Notice, TextField } from "../kit";
import { Section } from "./Section";

type Offer = { host: string; others: string[] };

export function Logins() {
  const logins = useQuery("/logins", {}, { topics: ["status", "workflow"] });
  const [typed, setTyped] = useState("");
  const [offer, setOffer] = useState<Offer>();
  const look = useAction(async (host: string) => {
    setOffer({ host, others: (await post("/logins/chain", { host })).hosts });
  });
  const revoke = (host: string) =>
    attempt(post("/logins/revoke", { host }), "Revoked. Your own browser stays signed in.");
  return (
    <Section
      title="Shared logins"
      about="Runs use a browser of their own. Share a login so that they start signed in."
    >
      <form
        className="adder"
        onSubmit={(event) => {
          event.preventDefault();
          look.run(typed);
        }}
      >
        <TextField
          label="Share the login for"
          placeholder="app.example.com"
          hint="Alloy visits the site to see where it signs you in, then asks you."
          error={look.error}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          required
        />
        <Button type="submit" busy={look.busy}>
          Share
        </Button>
      </form>
      <Loaded query={logins}>
        {(all) =>
          all.map(({ host, chain, workflows }) => (
            <div key={host} className="row">
              <div className="grow">
                <p>{[host, ...chain].join(", ")}</p>
                <p className="hint">
                  {workflows.length ? `Used by ${workflows.join(", ")}` : "No workflow uses it yet"}
                </p>
              </div>
              <Button aria-label={`Revoke ${host}`} onClick={() => revoke(host)}>
                Revoke
              </Button>
            </div>
          ))
        }
      </Loaded>
      {offer && (
        <Share {...offer} onClose={() => setOffer(undefined)} onShared={() => setTyped("")} />
      )}
    </Section>
  );
}

function Share({
  host,
  others,
  onClose,
  onShared,
}: Offer & Record<"onClose" | "onShared", () => void>) {
  const apart = useAction(async () => {
    await post("/logins/open", { host });
    onShared();
    onClose();
  });
  async function share(form: FormData) {
    await post("/logins/share", { host, chain: form.getAll("chain").map(String) });
    onShared();
  }
  return (
    <FormDialog
      title={`Share your login for ${host}?`}
      action="Share"
      onSubmit={share}
      onClose={onClose}
    >
      <p>Runs can then act as you there. Alloy keeps an encrypted copy until you revoke it.</p>
      {others.map((other) => (
        <label key={other} className="row">
          <input type="checkbox" name="chain" value={other} />
          Also {other}, where the site sends you to sign in
        </label>
      ))}
      <Button busy={apart.busy} onClick={() => apart.run()}>
        {apart.busy ? "Sign in, then close that window" : "Sign in in a separate window instead"}
      </Button>
      {apart.error && <Notice tone="danger">{apart.error}</Notice>}
    </FormDialog>
  );
}
