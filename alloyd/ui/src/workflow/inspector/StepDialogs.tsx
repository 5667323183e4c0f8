// The dialogs that change a step, or make a parameter of its text.

import { useState } from "react";
import type { Step } from "../../api/generated/answers";
import { Check, label, Select, TextArea, TextField } from "../../kit";
import { type Edit, useEditing } from "../editing";
import { ParameterText } from "../ParameterText";
import { EditDialog } from "./EditDialog";

type Props = { step: Step; words: string; onClose: () => void };
type Text = Step["value"];

const outline = (text: Text) =>
  text.map((part) => (typeof part === "string" ? part : `‹${part.name}›`)).join("");

/** Only a reference that the step had is read back as one; all else stays text. */
function parsed(typed: string, old: Text): Text {
  const refs = new Map(
    old.flatMap((part) => (typeof part === "string" ? [] : [[outline([part]), part]])),
  );
  return typed.split(/(‹[^‹›]*›)/).flatMap((part) => refs.get(part) ?? (part || []));
}

export function ChangeStep({ step: now, words, onClose }: Props) {
  const { workflow } = useEditing();
  // Only what is changed here is sent, so that another window's change to the rest stands.
  const [step] = useState(now);
  const [only, ...rest] = step.value;
  const named = typeof only === "object" && !rest.length ? only.name : undefined;
  const [parameter] = useState(workflow.parameters.find((each) => each.name === named));
  const what = parameter?.kind === "secret" ? undefined : workflow.value_labels[step.kind];
  const value = parameter ? (parameter.default ?? "") : outline(step.value);
  const pinned = step.aim?.name?.text ?? [step.aim?.target.name ?? ""];
  const isPlain = pinned.every((part) => typeof part === "string");
  const target = step.kind === "click" && isPlain ? outline(pinned) : "";
  const Value = value.includes("\n") ? TextArea : TextField;

  function asEdits(field: (name: string) => string): Edit[] {
    const edits: Edit[] = [];
    const change = { op: "change_step", step: step.id } as const;
    const [typed, checked, optional] = [field("value"), !!field("checked"), !!field("optional")];
    if (what && typed !== value) {
      edits.push(
        parameter
          ? { op: "set_default", parameter: parameter.name, default: typed }
          : { ...change, value: parsed(typed, step.value) },
      );
    }
    if (field("target") !== target) edits.push({ ...change, target: field("target") });
    if (step.kind === "tick" && checked !== step.checked) edits.push({ ...change, checked });
    if (optional !== step.optional) edits.push({ ...change, optional });
    return edits;
  }

  return (
    <EditDialog title="Change the step" action="Save" asEdits={asEdits} onClose={onClose}>
      <p className="muted">
        <ParameterText>{words}</ParameterText>
      </p>
      {what && (
        <Value
          label={parameter ? label(parameter.name) : what}
          hint={parameter && "It is a parameter, so a run can be given another value."}
          name="value"
          defaultValue={value}
        />
      )}
      {target && (
        <TextField
          label="Wording of what is clicked"
          name="target"
          defaultValue={target}
          required
        />
      )}
      {step.kind === "tick" && (
        <Check name="checked" defaultChecked={!!step.checked}>
          Leave it ticked
        </Check>
      )}
      <Check name="optional" defaultChecked={step.optional}>
        Skip it when it is not on the page
      </Check>
    </EditDialog>
  );
}

export function MakeParameter({ step, onClose }: Props) {
  const literals = useEditing().workflow.literals[step.id] ?? [];
  const [whole, setWhole] = useState(literals[0]);
  return (
    <EditDialog
      title="Make a parameter"
      action="Make it"
      asEdits={(field) => [
        { op: "make_parameter", step: step.id, name: field("name"), text: field("text") },
      ]}
      onClose={onClose}
    >
      <TextField
        label="Name"
        name="name"
        hint="Each run asks for it by this name."
        required
        maxLength={100}
      />
      {literals.length > 1 && (
        <Select label="Taken from" value={whole} onChange={({ target }) => setWhole(target.value)}>
          {literals.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </Select>
      )}
      <TextArea
        key={whole}
        label="The text that varies"
        hint="Shorten it if only a part varies."
        name="text"
        rows={2}
        defaultValue={whole}
        required
      />
    </EditDialog>
  );
}
