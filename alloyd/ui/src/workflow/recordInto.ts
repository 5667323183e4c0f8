// Starts a recording that goes into an existing workflow.

import { post } from "../api";
import { attempt } from "../kit";
import { href, navigate } from "../shell/router";

/** Records one node anew, or with no node, more at the end of the workflow. */
export async function recordInto(workflow: string, node?: string) {
  const started = await attempt(post("/recording/start", { name: workflow, node, more: !node }));
  if (started) navigate(href("recording"));
}
