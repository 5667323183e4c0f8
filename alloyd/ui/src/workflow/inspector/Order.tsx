// The inspector's section for the nodes that a node waits for.

import { useAction } from "../../api";
import type { Node } from "../../api/generated/answers";
import { Check, Notice } from "../../kit";
import { SUMMARY, useEditing } from "../editing";
import { ParameterText } from "../ParameterText";
import { Section } from "../SidePanel";

/** The edges into a node, for the keyboard as much as the mouse. */
export function Order({ node }: { node: Node }) {
  const { workflow, edit } = useEditing();
  const { run, error } = useAction((source: string, waits: boolean) =>
    edit([{ op: waits ? "connect" : "disconnect", source, target: node.id }]),
  );
  const others = workflow.nodes.filter((each) => each.id !== node.id && each.id !== SUMMARY);
  if (node.id === SUMMARY || !others.length) return null;
  return (
    <Section title="Waits for">
      <div className="wf-choices">
        {others.map(({ id, name }) => (
          <Check
            key={id}
            checked={node.after.includes(id)}
            onChange={({ target }) => run(id, target.checked)}
          >
            <ParameterText>{name}</ParameterText>
          </Check>
        ))}
      </div>
      {error ? (
        <Notice tone="danger">{error}</Notice>
      ) : (
        <p className="hint">Nodes that do not wait for each other run at the same time.</p>
      )}
    </Section>
  );
}
