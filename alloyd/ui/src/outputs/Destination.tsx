// Where a workflow or a schedule saves its tables and downloads.

import { useState } from "react";
import { post, useQuery } from "../api";
import type { Destination } from "../api/generated/answers";
import { Button, FormDialog, Loaded, Select, TextField } from "../kit";
import { usePageState } from "../workflow/pageState";
import { Section } from "../workflow/SidePanel";

const ENDINGS = { keep: "", append: ", appending", replace: ", replacing it" };

export const destinationWords = (to: Destination) => to.path + ENDINGS[to.existing];

/** `unset` says what an empty path means. */
export function DestinationFields({ to, unset }: { to?: Destination | null; unset: string }) {
  const [path, setPath] = useState(to?.path ?? "");
  return (
    <>
      <TextField
        label="Save files in"
        name="save_to"
        placeholder="~/Reports/{name} {date}.xlsx"
        hint={`A folder, or a .csv, .xlsx or .json file. It may hold {name}, {date} and {time}. ${unset}`}
        value={path}
        onChange={(event) => setPath(event.target.value)}
      />
      {path.trim() && (
        <Select label="If the file exists" name="existing" defaultValue={to?.existing}>
          <option value="keep">Keep it, and number the new one</option>
          <option value="append">Add the table’s rows to it</option>
          <option value="replace">Replace it</option>
        </Select>
      )}
    </>
  );
}

export function destinationFromForm(form: FormData): Destination | null {
  const path = String(form.get("save_to") ?? "").trim();
  return path ? { path, existing: form.get("existing") as Destination["existing"] } : null;
}

export function FilesSection() {
  const name = usePageState().workflow.id;
  const setting = useQuery("/workflows/{name}/destination", { name }, { topics: ["status"] });
  const [open, setOpen] = useState(false);
  return (
    <Section title="Files">
      <Loaded query={setting}>
        {({ save_to }) => (
          <>
            <p className="wf-result">
              {save_to ? destinationWords(save_to) : "Tables and downloads stay with each run."}
            </p>
            <Button onClick={() => setOpen(true)}>Choose where files go</Button>
            {open && (
              <FormDialog
                title="Where files go"
                action="Save"
                onClose={() => setOpen(false)}
                onSubmit={(form) =>
                  post("/workflows/{name}/destination", {
                    name,
                    save_to: destinationFromForm(form),
                  })
                }
              >
                <DestinationFields to={save_to} unset="Empty: they stay with each run." />
              </FormDialog>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
