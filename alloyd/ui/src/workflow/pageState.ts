// The state that the tabs of a saved workflow's page share, as a React context.

import { createContext, use } from "react";
import type { Query } from "../api";
import type { Run, RunDetail, WorkflowDetail } from "../api/generated/answers";

export type PageState = {
  workflow: WorkflowDetail;
  /** The earlier version that the graph is asked to show, and the one that it shows so far. */
  past?: number;
  drawn?: number;
  showPast: (version: number | undefined, how?: "sliding") => void;
  runs: Query<Run[]>;
  /** The run that is open in the Runs tab. */
  runId?: string;
  run: Query<RunDetail>;
  showRun: (id: string | undefined) => void;
  /** The batch that is open in the Batches tab. */
  batchId?: string;
  showBatch: (id: string | undefined) => void;
  /** Opens the form of a run. */
  askToRun: (given?: RunPreset) => void;
  /** Shows a change's answer at once, without waiting to be told of it. */
  showChanged: (changed: WorkflowDetail) => void;
};
/** `again` is the id of a run whose values the form begins with. */
export type RunPreset = { version?: number; again?: string };

export const PageStateContext = createContext<PageState | null>(null);
export const usePageState = () => use(PageStateContext) as PageState;
