// The dialog that uploads a sheet, previews the batch and starts it.

import { Play } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { post, useAction } from "../api";
import type { BatchPreview } from "../api/generated/answers";
import type { BatchRequest } from "../api/generated/requests";
import { ApprovalDialog, Check, count, label, Notice, Select, TextArea, TextField } from "../kit";
import { usePageState } from "../workflow/pageState";
import { upload } from "../workflow/runs/files";
import { Approval } from "./Approval";

type Props = { onStarted: (id: string) => void; onClose: () => void };
type Options = Omit<BatchRequest, "sheet">;
type Ready = { plan: BatchPreview; file: File; options: Options };

/** A sheet may hold secrets, so the daemon has its file only while it reads it. */
async function withSheet<T>(file: File, read: (sheet: string) => Promise<T>) {
  const { id, path } = await upload(file);
  try {
    return await read(path);
  } finally {
    await post("/uploads/{id}/remove", { id }).catch(() => {});
  }
}

export function SheetDialog({ onStarted, onClose }: Props) {
  const { workflow } = usePageState();
  const [ready, setReady] = useState<Ready>();
  const [again, setAgain] = useState(false);

  const { run, busy, error } = useAction(async (form: FormData) => {
    if (ready) {
      const { plan, file, options } = ready;
      const consent = { version: plan.version, approved: true, again, only_new: plan.done > 0 };
      const { batch } = await withSheet(file, (sheet) =>
        post("/workflows/{name}/batches", { ...options, ...consent, sheet }),
      );
      onStarted(batch.id);
      return onClose();
    }
    const file = form.get("sheet") as File;
    const options: Options = {
      name: workflow.id,
      at_once: Number(form.get("at_once")),
      dates: (form.get("dates") || null) as Options["dates"],
      hidden_rows: (form.get("hidden_rows") || null) as Options["hidden_rows"],
      allow_empty: form.has("allow_empty"),
      browsers: String(form.get("browsers")).match(/\S+/g),
    };
    const plan = await withSheet(file, (sheet) =>
      post("/workflows/{name}/batches/plan", { ...options, sheet }),
    );
    if (plan.missing.length) {
      const { name, kind } = plan.missing[0];
      const other = kind === "secret" ? ", or store it in the Edit tab" : "";
      throw new Error(`${label(name)} has no value; give it a column${other}.`);
    }
    setAgain(false);
    setReady({ plan, file, options });
  });

  const names = workflow.parameters.map(({ name }) => name);
  const fields = <Fields names={names} needsOption={!!error?.includes("under Options")} />;
  return (
    <ApprovalDialog
      title="Run a sheet"
      action={ready ? action(ready.plan, again) : "Continue"}
      icon={ready && Play}
      approving={!!ready}
      onSubmit={run}
      onBack={() => setReady(undefined)}
      {...{ fields, busy, onClose }}
    >
      {ready && <Approval plan={ready.plan} again={again} onAgain={setAgain} />}
      {error && <Notice tone="danger">{error}</Notice>}
    </ApprovalDialog>
  );
}

function action({ same, done, total }: BatchPreview, again: boolean) {
  if (again || !same) return `Approve and run ${count(again ? total : total - done, "row")}`;
  return ["running", "finished"].includes(same.status) ? "Show that batch" : "Approve and resume";
}

function Fields({ names, needsOption }: { names: string[]; needsOption: boolean }) {
  const options = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (needsOption) options.current?.setAttribute("open", "");
  }, [needsOption]);
  return (
    <div className="stack">
      <TextField
        label="Sheet"
        name="sheet"
        type="file"
        accept=".csv,.tsv,.txt,.xlsx"
        required
        hint={`CSV or Excel, with columns headed by any of: ${names.join(", ")}.`}
      />
      <details ref={options} className="batch-options">
        <summary>Options</summary>
        <div className="stack">
          <Select label="Rows at a time" name="at_once" hint="In each browser. One is gentlest.">
            {[1, 2, 3, 4, 5, 6].map((number) => (
              <option key={number}>{number}</option>
            ))}
          </Select>
          <Select label="Dates like 03/04/2026" name="dates">
            <option value="">Refuse them if nothing tells</option>
            <option value="day-first">Day first</option>
            <option value="month-first">Month first</option>
          </Select>
          <Select label="Hidden or filtered rows" name="hidden_rows">
            <option value="">Refuse the sheet if it has any</option>
            <option value="skip">Skip them</option>
            <option value="run">Run them too</option>
          </Select>
          <Check name="allow_empty">An empty cell enters nothing</Check>
          <TextArea
            label="Remote browsers"
            name="browsers"
            rows={2}
            placeholder="ws://host:3000/"
            hint="One address a line. They see every login, secret and value that they use."
          />
        </div>
      </details>
    </div>
  );
}
