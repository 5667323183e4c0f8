import { Notice } from "../../kit";
import { useDesk } from "../desk";
import { useEditing } from "../editing";
import { Changes } from "../runs/Changes";
import { Section } from "../Side";
import { host } from "../Words";
import { Inspector } from "./Inspector";
import { Parameters } from "./Parameters";

/** The selected node, or else the workflow as a whole. */
export function EditPanel() {
  const { flow } = useDesk();
  const { selected } = useEditing();
  const node = flow.nodes.find((each) => each.id === selected);
  if (node) return <Inspector node={node} />;
  return (
    <>
      {flow.warnings.map((warning) => (
        <Section key={warning}>
          <Notice tone="warning">{warning}</Notice>
        </Section>
      ))}
      <Parameters />
      <Section title="What a run changes">
        {flow.changing.length ? (
          <Changes commits={flow.changing} />
        ) : (
          <p>Nothing: it only reads.</p>
        )}
      </Section>
      {flow.sites.length > 0 && (
        <Section title="Sites">
          <p>{flow.sites.map(host).join(", ")}</p>
        </Section>
      )}
      <Section>
        <p className="hint">
          Choose a node to see its steps. Drag from the dot under one node to another to make that
          wait for it, or choose a line to remove it.
        </p>
      </Section>
    </>
  );
}
