// The inspector's list of a node's steps, each with its menu.

import {
  ArrowDown,
  ArrowUp,
  CircleDot,
  Pencil,
  Pin,
  Scissors,
  Trash2,
  Variable,
} from "lucide-react";
import { useState } from "react";
import type { Node, Step } from "../../api/generated/answers";
import { attempt, Badge, Button, Menu, type MenuItem } from "../../kit";
import { type Edit, SUMMARY, useEditing } from "../editing";
import { ParameterText } from "../ParameterText";
import { recordInto } from "../recordInto";
import { Section } from "../SidePanel";
import { ChangeStep, MakeParameter } from "./StepDialogs";

export function Steps({ node }: { node: Node }) {
  const { workflow } = useEditing();
  if (node.id === SUMMARY || (node.mode === "think" && !node.steps.length)) return null;
  return (
    <Section title="Steps">
      <StepList node={node} />
      {!node.steps.length && <p className="muted">It has none, so it needs a model to run.</p>}
      {!node.steps.length && "id" in workflow && (
        <Button icon={CircleDot} onClick={() => recordInto(workflow.id, node.id)}>
          Record its steps
        </Button>
      )}
    </Section>
  );
}

export function StepList({ node }: { node: Node }) {
  if (!node.steps.length) return null;
  return (
    <ol className="wf-steps">
      {node.steps.map((step, place) => (
        <Row key={step.id} node={node} place={place} />
      ))}
    </ol>
  );
}

function usedNames({ value, aim }: Step) {
  const pins = aim ? [aim.name, aim.label, ...aim.row] : [];
  const parts = [...value, ...pins.flatMap((pin) => pin?.text ?? [])];
  return parts.flatMap((part) => (typeof part === "string" ? [] : part.name));
}

function Row({ node, place }: { node: Node; place: number }) {
  const { workflow, edit } = useEditing();
  const [asking, ask] = useState<"change" | "parameter">();
  const step = node.steps[place];
  const words = workflow.words[node.id][place];
  const does = (change: Edit) => () => attempt(edit([change]));
  const moves = (to: number) =>
    does({ op: "move_step", step: step.id, before: node.steps[to]?.id });
  const used = usedNames(step);
  const fixable = workflow.parameters.filter(
    (each) => each.kind !== "secret" && used.includes(each.name),
  );
  const varies = workflow.literals[step.id]?.length > 0;
  const items: MenuItem[] = [
    { label: "Change", icon: Pencil, onSelect: () => ask("change") },
    ...(varies
      ? [{ label: "Make a parameter", icon: Variable, onSelect: () => ask("parameter") }]
      : []),
    ...fixable.map(({ name }) => ({
      label: `Fix the value of ${name}`,
      icon: Pin,
      onSelect: does({ op: "fix_parameter", parameter: name }),
    })),
    { label: "Move up", icon: ArrowUp, disabled: !place, onSelect: moves(place - 1) },
    {
      label: "Move down",
      icon: ArrowDown,
      disabled: place === node.steps.length - 1,
      onSelect: moves(place + 2),
    },
    {
      label: "Split the node here",
      icon: Scissors,
      disabled: !place,
      onSelect: does({ op: "split_node", step: step.id }),
    },
    {
      label: "Remove",
      icon: Trash2,
      danger: true,
      onSelect: does({ op: "remove_step", step: step.id }),
    },
  ];
  const dialog = { step, words, onClose: () => ask(undefined) };
  return (
    <li className="wf-step">
      <span className="wf-number">{place + 1}</span>
      <p className="grow">
        <ParameterText>{words}</ParameterText>
        {step.commits && <Badge tone="warning">Changes the site</Badge>}
        {step.optional && <Badge>Optional</Badge>}
        {step.warning && <span className="wf-step-warning">{step.warning}</span>}
      </p>
      <Menu label={`Change step ${place + 1}`} items={items} />
      {asking === "change" && <ChangeStep {...dialog} />}
      {asking === "parameter" && <MakeParameter {...dialog} />}
    </li>
  );
}
