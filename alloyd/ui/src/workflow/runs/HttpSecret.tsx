// The button and dialog that store the user name and password which a site has asked a run for.

import { KeyRound } from "lucide-react";
import { useState } from "react";
import { post } from "../../api";
import { Button, FormDialog, SecretInput, secretIn, toast } from "../../kit";
import { usePageState } from "../pageState";

export function HttpSecret({ site }: { site: string }) {
  const { workflow } = usePageState();
  const [open, setOpen] = useState(false);

  async function store(form: FormData) {
    const value = secretIn(form, "value");
    await post("/workflows/{name}/secrets", { name: workflow.id, parameter: site, value });
    toast("They are stored. Resume the run to go on.");
  }

  return (
    <>
      <Button variant="primary" icon={KeyRound} onClick={() => setOpen(true)}>
        Store the password
      </Button>
      {open && (
        <FormDialog
          title="Store the password"
          action="Store"
          onSubmit={store}
          onClose={() => setOpen(false)}
        >
          <SecretInput
            label="Password"
            name="value"
            parameter={site}
            site={site}
            hint={`Kept encrypted, and sent only to ${site}.`}
            required
          />
        </FormDialog>
      )}
    </>
  );
}
