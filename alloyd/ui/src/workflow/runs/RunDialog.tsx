// The dialog that asks for a run's values and approval, and starts it.

import { Play } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { post, useAction, useQuery } from "../../api";
import type { Parameter, RunPreview, WorkflowDetail } from "../../api/generated/answers";
import { InMyBrowser } from "../../browser/MyBrowser";
import {
  ApprovalDialog,
  Button,
  Dialog,
  hostOf,
  Loaded,
  label,
  Notice,
  secretIn,
  TextArea,
  TextField,
} from "../../kit";
import { type RunPreset, usePageState } from "../pageState";
import { Changes, Pairs } from "./Changes";
import { upload, withFileNames } from "./files";
import { SecretField, storeSecrets } from "./SecretField";

type Props = { preset: RunPreset; onClose: () => void };
type Ready = {
  plan: RunPreview;
  values: Record<string, string>;
  shown: Record<string, string>;
  kept: string[];
};

/** By run, what was typed for it. The log has the same values, less those that it masked. */
const entered = new Map<string, Record<string, string>>();
const MASKED = /⟦|•••/;

/** The version is settled on opening, so that what runs is what was seen and approved. */
export function RunDialog({ preset, onClose }: Props) {
  const { workflow } = usePageState();
  const [opened] = useState(workflow);
  const isOld = (preset.version ?? opened.version) !== opened.version;
  const fields = isOld ? { name: workflow.id, version: preset.version } : null;
  const old = useQuery("/workflows/{name}", fields, { topics: [] });
  const title = isOld ? `Run version ${preset.version}` : `Run “${workflow.name}”`;
  const chosen = isOld ? old.data : opened;
  if (chosen) return <Form {...{ title, preset, onClose }} workflow={chosen} />;
  return (
    <Dialog title={title} onClose={onClose}>
      <Loaded query={old}>{() => null}</Loaded>
    </Dialog>
  );
}

function Form({
  workflow,
  title,
  preset,
  onClose,
}: Props & { workflow: WorkflowDetail; title: string }) {
  const { showRun, run: shownRun } = usePageState();
  const [last] = useState(() => ({
    ...(preset.again && shownRun.data?.id === preset.again ? shownRun.data.values : {}),
    ...entered.get(preset.again ?? ""),
  }));
  const open = useRef(true);
  const [ready, setReady] = useState<Ready>();
  const unused = useRef<string[]>([]);
  const which = { name: workflow.id, version: workflow.version, waits: true };
  useEffect(() => {
    open.current = true;
    return () => {
      open.current = false;
      discard(unused.current);
    };
  }, []);

  async function start({ values, kept }: Ready, approved: boolean, rehearse = false) {
    const run = await post("/workflows/{name}/runs", { ...which, values, approved, rehearse });
    const plain = workflow.parameters.filter(({ kind }) => kind === "text" || kind === "choice");
    entered.set(run.id, Object.fromEntries(plain.map(({ name }) => [name, values[name]])));
    unused.current.length = 0;
    showRun(run.id);
    onClose();
    await storeSecrets(workflow.id, values, kept);
  }

  const { run, busy, error } = useAction(async (form: FormData) => {
    if (ready) return start(ready, true);
    discard(unused.current);
    const values = await given(workflow, form, unused.current);
    const plan = await post("/workflows/{name}/plan", { ...which, values });
    if (plan.missing.length) throw new Error(`${label(plan.missing[0].name)} needs a value.`);
    if (!open.current) return;
    const kept = workflow.parameters
      .map(({ name }) => name)
      .filter((name) => form.has(`keep ${name}`));
    const planned = { plan, values, kept, shown: withFileNames(plan.values, workflow.parameters) };
    if (!plan.needs_approval) return start(planned, false);
    setReady(planned);
  });

  const rehearsal = useAction(async () => ready && start(ready, false, true));

  const asks = workflow.commits || workflow.imported;
  const fault = error ?? rehearsal.error;
  const fields = (
    <div className="stack">
      {!workflow.parameters.length && <p className="muted">It needs no values.</p>}
      {workflow.parameters.map((each) => (
        <Entry
          key={each.name}
          parameter={each}
          last={last[each.name]}
          stored={workflow.secrets_set.includes(each.name)}
        />
      ))}
    </div>
  );
  return (
    <ApprovalDialog
      title={title}
      action={ready ? "Approve and run" : asks ? "Continue" : "Run"}
      icon={ready || !asks ? Play : undefined}
      other={
        ready &&
        !ready.plan.strange && (
          <Button busy={rehearsal.busy} onClick={() => rehearsal.run()}>
            Rehearse
          </Button>
        )
      }
      approving={!!ready}
      onSubmit={run}
      onBack={() => setReady(undefined)}
      {...{ fields, busy, onClose }}
    >
      {ready?.plan.strange && (
        <Notice tone="warning">
          This workflow came from a file. It visits {workflow.sites.map(hostOf).join(", ")}.
        </Notice>
      )}
      {ready && <Approval {...ready} />}
      {fault && <Notice tone="danger">{fault}</Notice>}
    </ApprovalDialog>
  );
}

function Approval({ plan, shown }: Ready) {
  return (
    <>
      <h3>{plan.commits.length ? "This run will change" : "This run only reads"}</h3>
      {plan.commits.length > 0 && <Changes commits={plan.commits} />}
      <InMyBrowser is={plan.my_browser} />
      {Object.keys(shown).length > 0 && <h3>With these values</h3>}
      <Pairs values={shown} />
    </>
  );
}

function Entry({
  parameter,
  last,
  stored,
}: {
  parameter: Parameter;
  last?: string;
  stored: boolean;
}) {
  const { kind, secret, description, default: usual } = parameter;
  const words = { label: label(parameter.name), name: `value ${parameter.name}` };
  if (secret === "code") {
    return <p className="hint">The run asks for a one-time code when the site does.</p>;
  }
  if (kind === "file") {
    const isOther = !!last && last !== usual;
    const hint = isOther ? "Choose the file again." : usual && `You showed it with ${usual}.`;
    return <TextField {...words} type="file" multiple hint={hint} required={isOther} />;
  }
  if (kind !== "secret") {
    const isLost = MASKED.test(last ?? "");
    const value = isLost ? "" : (last ?? usual ?? "");
    const Value = value.includes("\n") ? TextArea : TextField;
    const hint = kind === "choice" ? "An option, as the site words it." : description;
    return (
      <Value
        {...words}
        hint={isLost ? "It was not stored; enter it again." : hint !== words.label && hint}
        defaultValue={value}
        required={isLost || usual === null}
      />
    );
  }
  return <SecretField parameter={parameter} stored={stored} />;
}

/** Sends the form's files, noting each in `sent`, and gives its values. */
async function given(workflow: WorkflowDetail, form: FormData, sent: string[]) {
  const values: Record<string, string> = {};
  for (const { name, kind } of workflow.parameters) {
    const entries = form.getAll(`value ${name}`);
    const chosen = entries.filter((each): each is File => each instanceof File && !!each.name);
    const paths = [];
    for (const file of chosen) {
      const { id, path } = await upload(file);
      sent.push(id);
      paths.push(path);
    }
    const value = kind === "file" ? paths.join("\n") : secretIn(form, `value ${name}`);
    if (value || kind === "text" || kind === "choice") values[name] = value;
  }
  return values;
}

/** One that cannot be removed now is removed by the daemon within the hour. */
function discard(uploads: string[]) {
  for (const id of uploads.splice(0)) post("/uploads/{id}/remove", { id }).catch(() => {});
}
