import type { WorkflowGraph } from "../api/generated/answers";
import { Badge, Notice } from "../kit";
import { SUMMARY } from "../workflow/editing";
import { Pairs } from "../workflow/runs/Changes";
import { Words } from "../workflow/Words";

/** A workflow that is not made yet: its steps, and the values that a run can change. */
export function Outline({ flow }: { flow: WorkflowGraph }) {
  const tasks = flow.nodes.filter((node) => node.id !== SUMMARY);
  const values = flow.parameters.map((each) => [
    each.name,
    each.kind === "secret" ? "A secret, which you give later" : (each.default ?? ""),
  ]);
  return (
    <div className="stack">
      {flow.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {tasks.map((node) => (
        <div key={node.id}>
          <h3>
            <Words>{node.name}</Words>
          </h3>
          <ol className="wf-steps">
            {node.steps.map((step, place) => (
              <li key={step.id} className="wf-step">
                <span className="wf-number">{place + 1}</span>
                <p className="grow">
                  <Words>{flow.words[node.id][place]}</Words>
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
