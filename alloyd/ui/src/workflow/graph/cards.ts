// What the graph shows of each node.

import type {
  Draft,
  NodeDetail,
  NodeSummary,
  RunDetail,
  WorkflowDetail,
} from "../../api/generated/answers";
import { count, hostOf, label } from "../../kit";
import { filled } from "../ParameterText";
import { withTablesCounted } from "../runs/Result";

export type Card = Omit<NodeSummary, "changed"> & {
  changed?: boolean;
  site?: string;
  /** The values that it uses, or the step that it has got to. */
  line?: string;
  /** When it runs and how often, if not simply once. */
  when?: string;
  purpose?: string;
  signsIn?: boolean;
  status?: NodeDetail["status"];
  done?: number;
};

/** `growing` shows each node's newest step. */
export function cardsOf(workflow: WorkflowDetail | Draft, growing = false): Card[] {
  const defaults = new Map(
    workflow.parameters.flatMap((each) =>
      each.default === null ? [] : [[each.name, each.default]],
    ),
  );
  return workflow.nodes.map(({ id, name, mode, after, steps, prompt }) => {
    const used = steps.flatMap((step) =>
      step.value.flatMap((part) =>
        typeof part === "string" ? [] : (defaults.get(part.name) ?? []),
      ),
    );
    // Reading the whole page is added by Alloy, and says nothing of what the user did.
    const shown = steps.findLastIndex((step) => step.kind !== "read" || step.aim);
    const newest = filled(workflow.words[id].at(shown) ?? prompt.purpose, defaults);
    const values = growing ? "" : [...new Set(used)].join(" · ");
    return {
      id,
      name: filled(name, defaults),
      mode,
      after,
      steps: steps.length,
      commits: steps.some((step) => step.commits),
      signsIn: steps.some((step) => step.signs_in),
      site: hostOf(steps.findLast((step) => step.site)?.site ?? ""),
      line: mode === "replay" ? values || newest : prompt.purpose,
      when: workflow.flow[id].join(" · "),
      purpose: prompt.purpose,
    };
  });
}

export function withRun(cards: Card[], run: RunDetail): Card[] {
  const reached = new Map(run.nodes.map((node) => [node.id, node]));
  return cards.map((card) => {
    const node = reached.get(card.id);
    if (!node) return card;
    const at = node.steps.find((step) => step.status === "running" || step.status === "stopped");
    const done = node.steps.filter((step) => step.status === "done");
    // The saved values are not those of this run, so they never stand beside its status.
    const found = Object.entries(node.outputs).map(
      ([name, text]) =>
        `${label(name)}: ${name === node.table?.name ? count(node.table.count, "row") : withTablesCounted(text)}`,
    );
    const step = at ?? done.at(-1) ?? node.steps[0];
    const line = step ? (!at && found.join(" · ")) || step.words : card.line;
    return {
      ...card,
      name: node.name,
      status: node.status,
      line,
      when: node.steps.some((each) => each.status === "done") ? "" : card.when,
      // A loop that only copies its list's cells has no need to take its last step.
      done:
        node.table && node.status === "succeeded" ? card.steps : Math.min(done.length, card.steps),
    };
  });
}
