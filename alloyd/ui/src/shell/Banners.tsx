// The banners above every page: a recording, a run that needs the user, or damage.

import { useState } from "react";
import { post, useAction, useQuery, useStatus } from "../api";
import { attempt, Button, Dialog, LinkButton, Notice, RemedyButton } from "../kit";
import { href, match, useHash } from "./router";

/** What the user should know on whichever page they are. */
export function Banners() {
  const { recording, needs_you, damaged } = useStatus();
  const watching = match("/recording", useHash());
  return (
    <div className="banners">
      {recording && !watching && (
        <Notice tone="accent" action={<LinkButton href={href("recording")}>Show</LinkButton>}>
          Recording “{recording.name}”
        </Notice>
      )}
      {needs_you.length > 0 && <Attention reasons={needs_you} />}
      {damaged.length > 0 && <Damage />}
    </div>
  );
}

function Damage() {
  const [faults, show] = useState<string[]>();
  const check = useAction(async () => show((await attempt(post("/verify")))?.faults));
  const action = (
    <Button busy={check.busy} onClick={() => check.run()}>
      Show which
    </Button>
  );
  return (
    <>
      <Notice tone="danger" action={action}>
        Part of the store is damaged and was skipped.
      </Notice>
      {faults && (
        <Dialog title="What is damaged" onClose={() => show(undefined)}>
          <p>Everything else is whole. A backup from before the damage still has these parts.</p>
          {faults.map((fault) => (
            <Notice key={fault}>{fault}</Notice>
          ))}
        </Dialog>
      )}
    </>
  );
}

/** Leads to the workflow, whose page has the forms. */
function Attention({ reasons }: { reasons: string[] }) {
  const runs = useQuery("/runs", {}, { topics: ["status"] }).data;
  const workflows = useQuery("/workflows", {}, { topics: ["workflow"] }).data;
  if (!runs || !workflows) return null;
  const run = runs.find((each) => (each.question?.text ?? each.reason) === reasons.at(-1));
  const name = workflows.find((each) => each.id === run?.workflow_id)?.name;
  const dismiss = <Button onClick={() => attempt(post("/attention/clear"))}>Dismiss</Button>;
  return (
    <Notice tone="warning" action={dismiss}>
      {name ? (
        <>
          A run of <a href={href("workflows", name)}>{name}</a>{" "}
          {run?.status === "failed" ? "failed." : "needs you."}
        </>
      ) : (
        reasons.at(-1)
      )}
      {reasons.length > 1 && ` And ${reasons.length - 1} more.`}
      {!name && <RemedyButton message={reasons.at(-1)} />}
    </Notice>
  );
}
