// The Edit tab of a workflow.

import { BrowserSection } from "../../browser/MyBrowser";
import { hostOf, Notice } from "../../kit";
import { ToolSection } from "../../outputs/Assistants";
import { FilesSection } from "../../outputs/Destination";
import { useEditing } from "../editing";
import { usePageState } from "../pageState";
import { Changes } from "../runs/Changes";
import { Section } from "../SidePanel";
import { Inspector } from "./Inspector";
import { Parameters } from "./Parameters";

/** The selected node, or else the workflow as a whole. */
export function EditPanel() {
  const { workflow } = usePageState();
  const { selected } = useEditing();
  const node = workflow.nodes.find((each) => each.id === selected);
  if (node) return <Inspector node={node} />;
  return (
    <>
      {workflow.warnings.map((warning) => (
        <Section key={warning}>
          <Notice tone="warning">{warning}</Notice>
        </Section>
      ))}
      <Parameters />
      <Section title="What a run changes">
        {workflow.changing.length ? (
          <Changes commits={workflow.changing} />
        ) : (
          <p>Nothing: it only reads.</p>
        )}
      </Section>
      {workflow.sites.length > 0 && (
        <Section title="Sites">
          <p>{workflow.sites.map(hostOf).join(", ")}</p>
        </Section>
      )}
      <BrowserSection />
      <FilesSection />
      <ToolSection />
      <Section>
        <p className="hint">
          Choose a node to see its steps. Drag from the dot under one node to another to make that
          wait for it, or choose a line to remove it.
        </p>
      </Section>
    </>
  );
}
