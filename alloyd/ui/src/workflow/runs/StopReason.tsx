// The reason that a run stopped, with buttons for what to do next.

import { CircleDot, Crosshair, Hand, KeyRound, StepForward } from "lucide-react";
import { useState } from "react";
import type { Remedy, RunDetail } from "../../api/generated/answers";
import { reworded } from "../../api/remedies";
import { OfferMyBrowser } from "../../browser/MyBrowser";
import { Button, Notice } from "../../kit";
import { useEditing } from "../editing";
import { usePageState } from "../pageState";
import { recordInto } from "../recordInto";
import { HttpSecret } from "./HttpSecret";
import { Resume } from "./Resume";
import { stepAnchor } from "./RunNode";
import { ShareLogin } from "./ShareLogin";

const ADVICE: Partial<Record<RunDetail["status"], string>> = {
  failed:
    "If a value was wrong, run it again with another. If the site has changed, record that node again.",
  unknown: "The change may have been made. Look at the site, then resume and say whether it was.",
};

/** Why a run stopped, and the ways out. */
export function StopReason({ run }: { run: RunDetail }) {
  const { workflow, showRun } = usePageState();
  const { select } = useEditing();
  const [sharing, share] = useState(false);
  const [resuming, resume] = useState<"unseen" | "visible">();
  const { stopped_at: stop, status } = run;
  const later = run.resumed_by ?? run.superseded_by;
  // A new run would make the confirmed changes again.
  const isHalfDone = run.changes_made > 0;
  const remedy = (code: Remedy["code"]) => run.remedies.find((each) => each.code === code);
  // Neither the values nor the steps are at fault.
  const isPassing = status === "failed" && !!(remedy("wait_for_site") ?? remedy("retry"));
  const advice =
    isPassing || (isHalfDone && status === "failed") ? undefined : stop && ADVICE[status];
  const outdated = later && remedy("resume");
  const reason = (run.reason ?? "").replace(outdated ? `${reworded(outdated.text)}.` : "", "");
  const host = status === "needs_you" ? remedy("sign_in")?.facts.host : undefined;
  const site = remedy("set_http_secret")?.facts.site;
  const canRecord =
    status === "failed" && !isPassing && workflow.nodes.some((node) => node.id === stop?.node);
  const canResume = !(later || run.rehearsal || run.batch || run.condensed);
  const canCorrect = canResume && !!remedy("check_secret");
  const tone = status === "failed" ? "danger" : status === "cancelled" ? "neutral" : "warning";

  function point({ node, step }: { node: string; step: string }) {
    select(node);
    requestAnimationFrame(() => document.getElementById(stepAnchor(step))?.focus());
  }

  return (
    <>
      <Notice tone={tone} action={host || canCorrect ? null : undefined}>
        {reason}
      </Notice>
      {later ? (
        <p className="hint">A later run has taken over this work.</p>
      ) : (
        advice && <p className="hint">{advice}</p>
      )}
      <div className="row wrap">
        {site && <HttpSecret site={site} />}
        {host && (
          <Button variant="primary" icon={KeyRound} onClick={() => share(true)}>
            Share my login
          </Button>
        )}
        {canCorrect && (
          <Button variant="primary" icon={KeyRound} onClick={() => resume("unseen")}>
            Correct the password
          </Button>
        )}
        {canResume && !canCorrect && (
          <Button
            variant={isHalfDone && !host ? "primary" : undefined}
            icon={StepForward}
            onClick={() => resume("unseen")}
          >
            Resume
          </Button>
        )}
        {canResume && stop && status === "needs_you" && (
          <Button icon={Hand} onClick={() => resume("visible")}>
            Take over
          </Button>
        )}
        {remedy("use_my_browser") && !later && <OfferMyBrowser />}
        {later && (
          <Button icon={StepForward} onClick={() => showRun(later)}>
            Show how it went on
          </Button>
        )}
        {stop && (
          <Button icon={Crosshair} onClick={() => point(stop)}>
            Show the step
          </Button>
        )}
        {canRecord && (
          <Button icon={CircleDot} onClick={() => recordInto(workflow.id, stop?.node)}>
            Record the node again
          </Button>
        )}
      </div>
      {resuming && (
        <Resume run={run} visible={resuming === "visible"} onClose={() => resume(undefined)} />
      )}
      {sharing && host && <ShareLogin host={host} onClose={() => share(false)} />}
    </>
  );
}
