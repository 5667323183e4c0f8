// Settings: the latest notices, and the address that gets them.

import { Trash2 } from "lucide-react";
import { useState } from "react";
import { post, useAction, useQuery } from "../api";
import { reworded } from "../api/remedies";
import {
  ago,
  attempt,
  Badge,
  Button,
  FormDialog,
  IconButton,
  Loaded,
  Notice,
  TextField,
} from "../kit";
import { Section } from "./Section";

export function Notifications() {
  const told = useQuery("/notices", {}, { topics: ["status"] });
  const [open, setOpen] = useState(false);
  const test = useAction(() => attempt(post("/notices/test", {}), "A test was sent."));
  return (
    <Section
      title="Notifications"
      about="The tray tells you when unattended work fails or needs you. Slack, Discord, Teams, email or a webhook can get the same."
    >
      <Loaded query={told}>
        {({ webhook, problem, notices, unsent, undelivered }) => (
          <div className="stack">
            <div className="row wrap">
              <p className="grow clip">
                {webhook ? `Also sent to ${webhook}` : "Not sent anywhere"}
              </p>
              <Button busy={test.busy} onClick={() => test.run()}>
                {test.busy ? "Sending…" : "Send a test"}
              </Button>
              <Button onClick={() => setOpen(true)}>
                {webhook ? "Replace the address" : "Add an address"}
              </Button>
              {webhook && (
                <IconButton
                  icon={Trash2}
                  label="Remove the address"
                  onClick={() => attempt(post("/notices/webhook/remove", {}))}
                />
              )}
            </div>
            {problem && <Notice tone="warning">{problem}</Notice>}
            {notices.map(({ id, at, workflow, text }) => (
              <div key={id}>
                <p className="row hint">
                  <span className="clip">{[workflow, ago(at)].filter(Boolean).join(" · ")}</span>
                  {webhook && unsent.includes(id) && <Badge tone="warning">Still being sent</Badge>}
                  {undelivered.includes(id) && <Badge tone="danger">Not delivered</Badge>}
                </p>
                <p className="notice-text">{reworded(text)}</p>
              </div>
            ))}
          </div>
        )}
      </Loaded>
      {open && (
        <FormDialog
          title="Send notices to an address"
          action="Store"
          onClose={() => setOpen(false)}
          onSubmit={(form) => post("/notices/webhook", { address: String(form.get("address")) })}
        >
          <TextField
            label="Address"
            name="address"
            type="password"
            hint="A chat’s webhook, your own, or for email mailtos://USER:PASSWORD@example.com. It is kept as a secret. A notice may quote a page or a value, but never a secret."
            required
          />
        </FormDialog>
      )}
    </Section>
  );
}
