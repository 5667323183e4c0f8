// The strip that leads on from a new recording: share the login, try it, then schedule it.

import { CalendarClock, KeyRound, Play, X } from "lucide-react";
import { useState } from "react";
import { useQuery } from "../api";
import type { WorkflowDetail } from "../api/generated/answers";
import { Button, IconButton } from "../kit";
import { ScheduleDialog } from "../schedules/ScheduleDialog";
import { usePageState } from "./pageState";
import { ShareLogin } from "./runs/ShareLogin";

export function NextStep({ onClose }: { onClose: () => void }) {
  const { workflow, runs, askToRun } = usePageState();
  const logins = useQuery("/logins", {}, { topics: ["status"] }).data;
  const [sharing, share] = useState<string>();
  const [scheduling, schedule] = useState(false);
  if (!runs.data || !logins) return null;

  const hasWorked = runs.data.some((run) => run.status === "succeeded");
  const shared = logins.flatMap(({ host, chain }) => [host, ...chain]);
  const host = hasWorked
    ? undefined
    : hostsWithNoSignIn(workflow).find((each) => !shared.includes(each));
  const varies = workflow.parameters.some(({ kind }) => kind !== "secret");
  const words = hasWorked
    ? "It works. Alloy can also run it at set times."
    : host
      ? `Saved. A run starts signed out, so if ${host} had you signed in, share that login first.`
      : "Saved. Now let Alloy do it.";
  return (
    <section className="wf-bar wf-next" aria-label="What next">
      <p role="status">{words}</p>
      <IconButton icon={X} label="Hide what to do next" onClick={onClose} />
      <div className="row wrap">
        {host && (
          <Button icon={KeyRound} onClick={() => share(host)}>
            Share my login
          </Button>
        )}
        <Button icon={Play} onClick={() => askToRun()}>
          {varies ? "Try other values" : "Try it"}
        </Button>
        {hasWorked && (
          <Button icon={CalendarClock} onClick={() => schedule(true)}>
            Schedule it
          </Button>
        )}
      </div>
      {sharing && <ShareLogin host={sharing} onClose={() => share(undefined)} />}
      {scheduling && <ScheduleDialog choices={[workflow]} onClose={() => schedule(false)} />}
    </section>
  );
}

/** A sign-in may be on another host than its site, so a workflow with one is taken to need no login. */
function hostsWithNoSignIn({ nodes, sites }: WorkflowDetail) {
  if (nodes.some((node) => node.steps.some((step) => step.signs_in))) return [];
  return sites.map((site) => new URL(site).hostname);
}
