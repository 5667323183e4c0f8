// The dialog that resumes a run that stopped.

import { useEffect, useState } from "react";
import { errorMessage, post } from "../../api";
import type { Parameter, ResumePreview, RunDetail } from "../../api/generated/answers";
import { InMyBrowser } from "../../browser/MyBrowser";
import { FormDialog, hostOf, label, Notice, Select, secretIn, TextField, Waiting } from "../../kit";
import { usePageState } from "../pageState";
import { Changes } from "./Changes";
import { SecretField, storeSecrets } from "./SecretField";

type Props = { run: RunDetail; visible: boolean; onClose: () => void };

/** Shows what is left of a run, asks for what its record lacks, and takes corrected secrets. */
export function Resume({ run, visible, onClose }: Props) {
  const { workflow, showRun } = usePageState();
  const [left, setLeft] = useState<ResumePreview>();
  const [refusal, refuse] = useState<string>();
  const { id } = run;
  useEffect(() => {
    post("/runs/{id}/remainder", { id, visible, waits: true }).then(setLeft, (error) =>
      refuse(errorMessage(error)),
    );
  }, [id, visible]);
  const lacking = left?.missing ?? [];
  const stored = left?.secrets ?? [];
  const wasRefused = run.remedies.some(({ code }) => code === "check_secret");
  // The run may be of an earlier version, whose secret was for another site.
  const isCurrent = ({ name, site }: Parameter) =>
    workflow.parameters.some((each) => each.name === name && each.site === site);

  async function submit(form: FormData) {
    const names = [...lacking, ...stored].map(({ name }) => name);
    const typed = names.map((name) => [name, secretIn(form, `value ${name}`)]);
    const values = Object.fromEntries(typed.filter(([, value]) => value));
    const made = Object.fromEntries(
      left?.doubts.map(({ step }) => [step, form.get(step) === "made"]) ?? [],
    );
    const wish = { id, visible, waits: true, approved: true, values, made };
    const resumed = await post("/runs/{id}/resume", wish);
    await storeSecrets(
      workflow.id,
      values,
      names.filter((name) => form.has(`keep ${name}`)),
    );
    showRun(resumed.id);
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
      {wasRefused && (
        <Notice tone="warning">
          The site refused the sign-in. Enter the right password, or it is refused again.
        </Notice>
      )}
      {refusal && <Notice tone="danger">{refusal}</Notice>}
      {!left && !refusal && <Waiting>Looking at what is left…</Waiting>}
      {left?.strange && (
        <Notice tone="warning">
          This workflow came from a file. It visits {left.sites.map(hostOf).join(", ")}.
        </Notice>
      )}
      {left?.doubts.map(({ step, words, refused }) => (
        <Select
          key={step}
          label={words}
          name={step}
          hint={
            refused
              ? "The site refused it. To change a value, choose Run again instead."
              : "Sent, and not confirmed."
          }
          defaultValue={refused ? "not made" : ""}
          required
        >
          <option value="">Look at the site, then choose</option>
          <option value="made">The change was made</option>
          <option value="not made">It was not made; send it again</option>
        </Select>
      ))}
      {[...lacking, ...stored].map((each, place) => {
        const { name, kind } = each;
        const isStored = stored.includes(each);
        // The fields come after the dialog has opened, so it cannot focus them itself.
        const autoFocus = wasRefused && place === 0;
        const remember = isCurrent(each) ? isStored : null;
        return kind === "secret" ? (
          <SecretField key={name} parameter={each} stored={isStored} {...{ remember, autoFocus }} />
        ) : (
          <TextField
            key={name}
            label={label(name)}
            name={`value ${name}`}
            type="password"
            required
          />
        );
      })}
      <InMyBrowser is={!!left?.my_browser} />
      {left && left.commits.length > 0 && (
        <>
          <h3>Still to change</h3>
          <Changes commits={left.commits} />
        </>
      )}
    </FormDialog>
  );
}
