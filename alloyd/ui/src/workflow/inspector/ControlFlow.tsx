// The inspector's sections for a node's conditions and fallback.

import { X } from "lucide-react";
import { type FormEvent, useState } from "react";
import { post, useAction } from "../../api";
import type { Condition, Node } from "../../api/generated/answers";
import { Check, IconButton, Notice, Select, TextField } from "../../kit";
import { type Edit, SUMMARY, useEditing } from "../editing";
import { ParameterText } from "../ParameterText";
import { Section } from "../SidePanel";
import { useSave } from "../unsaved";

export function When({ node }: { node: Node }) {
  const { workflow, edit } = useEditing();
  const change = useAction((asked: Edit) => edit([asked]));
  if (node.id === SUMMARY) return null;
  const others = workflow.nodes.filter((each) => each.id !== node.id && each.id !== SUMMARY);
  const optional = (on: boolean) => change.run({ op: "set_optional", node: node.id, optional: on });
  const standIn = (id: string) =>
    change.run({ op: "set_fallback", node: node.id, instead_of: id || null });
  return (
    <Section title="When it runs">
      <Conditions node={node} />
      {others.length > 0 && (
        <Select
          label="As a fallback"
          value={node.instead_of ?? ""}
          onChange={({ target }) => standIn(target.value)}
        >
          <option value="">No</option>
          {others.map(({ id, name }) => (
            <option key={id} value={id}>{`Only if “${name}” fails`}</option>
          ))}
        </Select>
      )}
      <Check checked={node.optional} onChange={({ target }) => optional(target.checked)}>
        Optional: the run goes on without it
      </Check>
      {change.error && <Notice tone="danger">{change.error}</Notice>}
    </Section>
  );
}

function Conditions({ node }: { node: Node }) {
  const { edit } = useEditing();
  const [text, setText] = useState("");
  const keep = (conditions: Condition[]) =>
    edit([{ op: "set_conditions", node: node.id, conditions }]);
  const remove = useAction((gone: Condition) => keep(node.when.filter((each) => each !== gone)));
  const add = useSave(async () => {
    if (!text.trim()) return;
    await keep([...node.when, await post("/conditions", { text })]);
    setText((now) => (now === text ? "" : now));
  });
  function submit(event: FormEvent) {
    event.preventDefault();
    add.save();
  }
  return (
    <>
      {node.when.map((each) => {
        const words = [each, ...each.alternatives]
          .map(
            ({ subject, test, value }) =>
              `${subject === null ? "the page" : `‹${subject}›`} ${test} “${value}”`,
          )
          .join(" or ");
        return (
          <div key={words} className="wf-condition">
            <p>
              <ParameterText>{`Only if ${words}`}</ParameterText>
            </p>
            <IconButton icon={X} label={`Remove: ${words}`} onClick={() => remove.run(each)} />
          </div>
        );
      })}
      <form onSubmit={submit}>
        <TextField
          label={node.when.length ? "And only if" : "Only if"}
          placeholder={node.loop ? "status is Open" : "price below 900"}
          hint={`Name ${node.loop ? "a column" : "a value that it knows"}, or write “the page shows …”. Join several with “and” or “or”.`}
          error={add.error ?? remove.error}
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            add.reset();
          }}
          // A look at another window leaves the field focused, and the sentence may be half written.
          onBlur={({ target }) => target === document.activeElement || add.settle()}
        />
      </form>
    </>
  );
}
