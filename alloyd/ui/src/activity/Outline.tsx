// A read-only outline of a workflow that is not saved yet.

import type { WorkflowGraph } from "../api/generated/answers";
import { Badge, Notice } from "../kit";
import { SUMMARY } from "../workflow/editing";
import { ParameterText } from "../workflow/ParameterText";
import { Pairs } from "../workflow/runs/Changes";

/** A workflow that is not made yet: its steps, and the values that a run can change. */
export function Outline({ workflow }: { workflow: WorkflowGraph }) {
  const tasks = workflow.nodes.filter((node) => node.id !== SUMMARY);
  const values = workflow.parameters.map((each) => [
    each.name,
    each.kind === "secret" ? "A secret, which you give later" : (each.default ?? ""),
  ]);
  return (
    <div className="stack">
      {workflow.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {tasks.map((node) => (
        <div key={node.id}>
          <h3>
            <ParameterText>{node.name}</ParameterText>
          </h3>
          <ol className="wf-steps">
            {node.steps.map((step, place) => (
              <li key={step.id} className="wf-step">
                <span className="wf-number">{place + 1}</span>
                <p className="grow">
                  <ParameterText>{workflow.words[node.id][place]}</ParameterText>
                  {step.commits && <Badge tone="warning">Changes the site</Badge>}
                </p>
              </li>
            ))}
          </ol>
        </div>
      ))}
      {values.length > 0 && (
        <div className="facts">
          <h3>Parameters</h3>
          <Pairs values={Object.fromEntries(values)} />
        </div>
      )}
    </div>
  );
}
