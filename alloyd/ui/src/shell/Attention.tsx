// What waits for the user: the banner that leads to it, and the page that the tray opens.

import { useEffect } from "react";
import { post, useQuery, useStatus } from "../api";
import type { Notice as Call, WorkflowSummary } from "../api/generated/answers";
import { attempt, Button, Notice, RemedyButton, Waiting } from "../kit";
import { addressIn, workflowHref } from "../workflow/address";
import { href, navigate, useHash } from "./router";

const useWorkflows = (wanted: boolean) =>
  useQuery("/workflows", wanted ? {} : null, { topics: ["workflow"] }).data;

/** The address of the batch, run or schedule that a call is about, and what to call that. */
function subjectOf(call: Call, workflows: WorkflowSummary[]) {
  const name = workflows.find((each) => each.id === call.workflow_id)?.name;
  if (!name) return;
  const { batch, run, schedule, kind } = call;
  if (batch) return { what: `A batch of ${name}`, address: workflowHref(name, { batch }) };
  if (schedule && (kind === "paused" || !run))
    return { what: `A schedule of ${name}`, address: href("schedules", schedule) };
  return { what: `A run of ${name}`, address: workflowHref(name, { run: run ?? undefined }) };
}

/** Leaves out the run or batch that is on show, which says it all itself. */
export function Attention() {
  const { tab, run, batch } = addressIn(useHash());
  const isShown = (call: Call) =>
    call.batch ? tab === "batches" && call.batch === batch : tab === "runs" && call.run === run;
  const calls = useStatus().waiting.filter((call) => !isShown(call));
  const workflows = useWorkflows(calls.length > 0);
  const call = calls.at(-1);
  if (!call || !workflows) return null;
  const subject = subjectOf(call, workflows);
  const dismiss = <Button onClick={() => attempt(post("/attention/clear"))}>Dismiss</Button>;
  return (
    <Notice tone="warning" action={dismiss}>
      {subject ? (
        <a href={subject.address}>
          {subject.what} {call.kind === "failed" ? "failed." : "needs you."}
        </a>
      ) : (
        call.text
      )}
      {calls.length > 1 && ` And ${calls.length - 1} more.`}
      {!subject && <RemedyButton message={call.text} />}
    </Notice>
  );
}

/** Goes on to the latest thing that waits. */
export function AttentionPage() {
  const call = useStatus().waiting.at(-1);
  const workflows = useWorkflows(true);
  const address = workflows && ((call && subjectOf(call, workflows)?.address) ?? href());
  useEffect(() => {
    if (address) navigate(address, { replace: true });
  }, [address]);
  return <Waiting />;
}
