// What the graph and the inspector edit: a saved workflow, or the draft of a recording.

import { createContext, use } from "react";
import type { Draft, WorkflowDetail } from "../api/generated/answers";
import type { EditRequest } from "../api/generated/requests";

export const SUMMARY = "summary";

export type Edit = EditRequest["edits"][number];
export type Editing = {
  workflow: WorkflowDetail | Draft;
  /** A draft has none. */
  version?: number;
  /** Throws the daemon's refusal. `base` is the version at which the user began to type. */
  edit: (edits: Edit[], base?: number) => Promise<unknown>;
  selected?: string;
  select: (node: string | undefined) => void;
};

export const EditingContext = createContext<Editing | null>(null);
export const useEditing = () => use(EditingContext) as Editing;
