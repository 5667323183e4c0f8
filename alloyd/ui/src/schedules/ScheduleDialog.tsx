// The dialog that adds or edits a schedule, with its approval.

import { useState } from "react";
import { post, useAction, useQuery } from "../api";
import type {
  SchedulePlan,
  ScheduleRequest,
  ScheduleSummary,
  WorkflowDetail,
} from "../api/generated/answers";
import { InMyBrowser } from "../browser/MyBrowser";
import {
  ApprovalDialog,
  Check,
  hostOf,
  Loaded,
  label,
  NamedOptions,
  Notice,
  Select,
  TextArea,
  TextField,
} from "../kit";
import { DestinationFields, destinationFromForm } from "../outputs/Destination";
import { href, navigate } from "../shell/router";
import { Differences } from "../workflow/Differences";
import { Changes, Pairs } from "../workflow/runs/Changes";
import { Coming, WhenFields } from "./WhenFields";

type Props = {
  choices: { id: string; name: string }[];
  /** The schedule to change, and the version that it is to run. */
  old?: ScheduleSummary;
  version?: number | null;
  /** What a new schedule's form begins with. */
  when?: string;
  onClose: () => void;
};
type Ready = { wish: ScheduleRequest; plan: SchedulePlan };

/** The form can be longer than the window. */
const reveal = (box: HTMLElement | null) => box?.scrollIntoView({ block: "center" });

export function ScheduleDialog({ choices, old, version, when, onClose }: Props) {
  const [name, choose] = useState(choices[0].id);
  const [ready, setReady] = useState<Ready>();
  const [question, setQuestion] = useState<SchedulePlan["question"]>(null);
  const [answers, setAnswers] = useState(old?.wish.dates_like ?? []);
  const workflow = useQuery("/workflows/{name}", { name, version }, { topics: [] });

  async function save(wish: ScheduleRequest) {
    if (old) await post("/schedules/{id}/edit", { ...wish, id: old.id });
    else {
      const added = await post("/workflows/{name}/schedules", { ...wish, name });
      navigate(href("schedules", added.id));
    }
    onClose();
  }

  const { run, busy, error } = useAction(async (form: FormData) => {
    if (ready) return save({ ...ready.wish, approved: true });
    if (!workflow.data) return;
    const dates_like = [...answers, ...form.getAll("like").map(String)];
    const wish = { ...requestFromForm(form, workflow.data, old?.wish), dates_like };
    const plan = await post("/workflows/{name}/schedules/plan", {
      ...wish,
      name,
      replaces: old?.id,
    });
    setAnswers(dates_like);
    setQuestion(plan.question);
    if (plan.question) return;
    if (plan.needs_approval || wish.ask !== (old?.wish.ask ?? null)) setReady({ wish, plan });
    else await save(wish);
  });

  const fields = (
    <div className="stack">
      {question && (
        <Select
          key={question.text}
          label="Date format"
          name="like"
          hint={`${question.text}.`}
          required
          autoFocus
        >
          <option value="">Choose…</option>
          {question.options.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </Select>
      )}
      {choices.length > 1 && (
        <Select label="Workflow" value={name} onChange={(event) => choose(event.target.value)}>
          <NamedOptions items={choices} />
        </Select>
      )}
      {choices.length === 1 && <p className="muted">Runs “{choices[0].name}”.</p>}
      <WhenFields when={old?.wish.when ?? when} zone={old?.wish.zone} />
      <Loaded query={workflow}>
        {(shown) => <OptionFields workflow={shown} wish={old?.wish} />}
      </Loaded>
    </div>
  );
  return (
    <ApprovalDialog
      title={old ? "Edit the schedule" : "New schedule"}
      action={ready ? "Approve and save" : workflow.data?.commits ? "Continue" : "Save"}
      approving={!!ready}
      onSubmit={run}
      onBack={() => setReady(undefined)}
      {...{ fields, busy, onClose }}
    >
      {ready && <Approval plan={ready.plan} />}
      {error && (
        <div ref={reveal}>
          <Notice tone="danger">{error}</Notice>
        </div>
      )}
    </ApprovalDialog>
  );
}

function Approval({ plan }: { plan: SchedulePlan }) {
  return (
    <>
      <h3>{plan.commits.length ? "Without asking, each run will change" : "Its runs only read"}</h3>
      {plan.commits.length > 0 && <Changes commits={plan.commits} />}
      <p className="muted">It visits {plan.sites.map(hostOf).join(", ")}.</p>
      {plan.differences.length > 0 && <Differences found={plan.differences} />}
      <InMyBrowser is={plan.my_browser} />
      <h3>How often</h3>
      <p>It runs {plan.when}.</p>
      <h3>Beginning on</h3>
      <Coming times={plan.coming.slice(0, 1)} />
      <Pairs values={plan.values} />
    </>
  );
}

const settable = (workflow: WorkflowDetail) =>
  workflow.parameters.filter(({ kind }) => kind !== "secret");

function OptionFields({ workflow, wish }: { workflow: WorkflowDetail; wish?: ScheduleRequest }) {
  const outputs = [
    ...new Set(workflow.nodes.flatMap((node) => node.steps.flatMap((step) => step.saves ?? []))),
  ];
  return (
    <>
      {settable(workflow).map(({ name, kind, default: usual }) => {
        const value = wish?.values[name] ?? (kind === "file" ? "" : usual) ?? "";
        const Value = value.includes("\n") ? TextArea : TextField;
        const dated = /\b(19|20)\d\d\b|\d\/\d/.test(usual ?? "");
        const hint = dated && "Or a date such as “yesterday” or “first day of last month”.";
        return (
          <Value
            key={name}
            label={label(name)}
            name={`value ${name}`}
            defaultValue={value}
            hint={kind === "file" ? "The file's full path. Each run reads it anew." : hint}
          />
        );
      })}
      <TextField
        label="Adapt each run"
        name="ask"
        maxLength={2000}
        hint="A sentence, such as “yesterday instead of 3 May”. The workflow itself stays as it is."
        defaultValue={wish?.ask ?? ""}
      />
      {outputs.length > 0 && (
        <TextArea
          label="Tell me when"
          name="limits"
          rows={2}
          placeholder={`${outputs[0]} is below 900`}
          hint={`One limit a line, on ${outputs.join(" or ")}.`}
          defaultValue={wish?.limits.join("\n")}
        />
      )}
      {outputs.map((each) => (
        <Check key={each} name="watched" value={each} defaultChecked={wish?.watched.includes(each)}>
          Tell me when “{each}” changes
        </Check>
      ))}
      <DestinationFields to={wish?.save_to} unset="Empty: as the workflow says." />
      <Check name="catch_up" defaultChecked={wish?.catch_up ?? true}>
        After sleep, run the latest missed time
      </Check>
    </>
  );
}

/** A value left at its usual one is not set, so that it follows the workflow. */
function requestFromForm(
  form: FormData,
  workflow: WorkflowDetail,
  old?: ScheduleRequest,
): Omit<ScheduleRequest, "dates_like"> {
  const text = (name: string) => String(form.get(name) ?? "");
  const values = settable(workflow).flatMap(({ name, kind, default: usual }) => {
    const value = text(`value ${name}`);
    const isUsual = kind === "file" ? !value : value === usual && old?.values[name] !== value;
    return isUsual ? [] : [[name, value]];
  });
  return {
    when: text("when"),
    zone: text("zone"),
    values: Object.fromEntries(values),
    ask: text("ask").trim() || null,
    folder: null,
    catch_up: form.has("catch_up"),
    watched: form.getAll("watched").map(String),
    limits: text("limits")
      .split("\n")
      .filter((line) => line.trim()),
    save_to: destinationFromForm(form),
    version: workflow.version,
    approved: false,
  };
}
