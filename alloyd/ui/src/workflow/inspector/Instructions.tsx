// The inspector's sections for a node's prompt, and the tools that a model may use.

import { useQuery } from "../../api";
import type { Node, Prompt } from "../../api/generated/answers";
import { attempt, Button, Check, label, Notice } from "../../kit";
import { useEditing } from "../editing";
import { Section } from "../SidePanel";
import { SavedText } from "./SavedText";

const PARTS: [keyof Prompt, string][] = [
  ["inputs", "Inputs"],
  ["outputs", "Outputs"],
  ["preconditions", "Before it starts"],
  ["steps", "How to do it"],
  ["contingency", "If something goes wrong"],
];

export function Instructions({ node }: { node: Node }) {
  const { edit } = useEditing();
  const restore = () => attempt(edit([{ op: "restore_steps", node: node.id }]));
  const field = ([part, words]: (typeof PARTS)[number]) => (
    <SavedText
      key={part}
      label={words}
      lines
      value={node.prompt[part]}
      asEdit={(text) => ({ op: "set_prompt", node: node.id, part, text })}
    />
  );
  return (
    <Section title="Prompt">
      {node.mode !== "replay" && node.steps.length > 0 && (
        <Notice tone="accent" action={<Button onClick={restore}>Use the steps</Button>}>
          A model follows this prompt in place of the steps.
        </Notice>
      )}
      {field(["purpose", "Purpose"])}
      <details className="wf-more">
        <summary>The rest of the prompt</summary>
        <div className="stack">{PARTS.map(field)}</div>
      </details>
      {node.mode === "replay" && (
        <p className="hint">If you reword the prompt, a model follows it in place of the steps.</p>
      )}
    </Section>
  );
}

export function Tools({ node }: { node: Node }) {
  const { edit } = useEditing();
  const { data: known = node.tools } = useQuery("/tools", {}, { topics: [] });
  if (node.mode === "think") return null;
  function allow(tool: string, on: boolean) {
    const tools = on ? [...node.tools, tool] : node.tools.filter((each) => each !== tool);
    attempt(edit([{ op: "set_tools", node: node.id, tools }]));
  }
  return (
    <Section title="Tools that a model may use">
      <div className="wf-grid">
        {known.map((tool) => (
          <Check
            key={tool}
            checked={node.tools.includes(tool)}
            onChange={({ target }) => allow(tool, target.checked)}
          >
            {label(tool.replace("browser.", ""))}
          </Check>
        ))}
      </div>
    </Section>
  );
}
