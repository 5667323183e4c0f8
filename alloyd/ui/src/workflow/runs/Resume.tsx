// The dialog that resumes a run that stopped.

import { useEffect, useState } from "react";
import { errorMessage, post } from "../../api";
import type { ResumePreview, RunDetail } from "../../api/generated/answers";
import { FormDialog, hostOf, label, Notice, Select, TextField, Waiting } from "../../kit";
import { usePageState } from "../pageState";
import { Changes } from "./Changes";

type Props = { run: RunDetail; visible: boolean; onClose: () => void };

/** Shows what is left of a run, and asks for what its record lacks. */
export function Resume({ run, visible, onClose }: Props) {
  const { showRun } = usePageState();
  const [left, setLeft] = useState<ResumePreview>();
  const [refusal, refuse] = useState<string>();
  const { id } = run;
  useEffect(() => {
    post("/runs/{id}/remainder", { id, visible, waits: true }).then(setLeft, (error) =>
      refuse(errorMessage(error)),
    );
  }, [id, visible]);
  const lacking = left?.missing.map(({ name }) => name) ?? [];

  async function submit(form: FormData) {
    const values = Object.fromEntries(lacking.map((name) => [name, `${form.get(`=${name}`)}`]));
    const made = Object.fromEntries(
      left?.doubts.map(({ step }) => [step, form.get(step) === "made"]) ?? [],
    );
    const wish = { id, visible, waits: true, approved: true, values, made };
    showRun((await post("/runs/{id}/resume", wish)).id);
  }

  return (
    <FormDialog
      title={visible ? "Take over in a window?" : "Resume the run?"}
      action={visible ? "Open the window" : "Approve and resume"}
      disabled={!left}
      onSubmit={submit}
      onClose={onClose}
    >
      <p>
        It goes on with the same version and values, and makes no change twice.
        {visible && " At a sign-in or a captcha it waits for you; hand back here afterwards."}
      </p>
      {refusal && <Notice tone="danger">{refusal}</Notice>}
      {!left && !refusal && <Waiting>Looking at what is left…</Waiting>}
      {left?.strange && (
        <Notice tone="warning">
          This workflow came from a file. It visits {left.sites.map(hostOf).join(", ")}.
        </Notice>
      )}
      {left?.doubts.map(({ step, words }) => (
        <Select key={step} label={words} name={step} hint="Sent, and not confirmed." required>
          <option value="">Look at the site, then choose</option>
          <option value="made">The change was made</option>
          <option value="not made">It was not made; send it again</option>
        </Select>
      ))}
      {lacking.map((name) => (
        <TextField key={name} label={label(name)} name={`=${name}`} type="password" required />
      ))}
      {left && left.commits.length > 0 && (
        <>
          <h3>Still to change</h3>
          <Changes commits={left.commits} />
        </>
      )}
    </FormDialog>
  );
}
