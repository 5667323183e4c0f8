// Settings: the webhook that gets notices.

import { Trash2 } from "lucide-react";
import { useState } from "react";
import { post, useQuery } from "../api";
import { attempt, Button, FormDialog, IconButton, Loaded, Notice, TextField } from "../kit";
import { Section } from "./Section";

export function Notifications() {
  const told = useQuery("/notices", {}, { topics: ["status"] });
  const [open, setOpen] = useState(false);
  return (
    <Section
      title="Notifications"
      about="The tray tells you when unattended work fails or needs you. A webhook can get the same."
    >
      <Loaded query={told}>
        {({ webhook, problem }) => (
          <div className="stack">
            <div className="row wrap">
              <p className="grow clip">{webhook ? `Also sent to ${webhook}` : "No webhook"}</p>
              <Button onClick={() => attempt(post("/notices/test", {}), "A test was sent.")}>
                Send a test
              </Button>
              <Button onClick={() => setOpen(true)}>
                {webhook ? "Replace the webhook" : "Add a webhook"}
              </Button>
              {webhook && (
                <IconButton
                  icon={Trash2}
                  label="Remove the webhook"
                  onClick={() => attempt(post("/notices/webhook/remove", {}))}
                />
              )}
            </div>
            {problem && <Notice tone="warning">{problem}</Notice>}
          </div>
        )}
      </Loaded>
      {open && (
        <FormDialog
          title="Send notices to a webhook"
          action="Store"
          onClose={() => setOpen(false)}
          onSubmit={(form) => post("/notices/webhook", { address: String(form.get("address")) })}
        >
          <TextField
            label="Address"
            name="address"
            type="password"
            hint="It is kept as a secret. A notice may quote a page or a value, but never a secret."
            required
          />
        </FormDialog>
      )}
    </Section>
  );
}
