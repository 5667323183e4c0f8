// The banners above every page: a recording, a run that needs the user, or damage.

import { post, useQuery, useStatus } from "../api";
import { attempt, Button, LinkButton, Notice } from "../kit";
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
      {damaged.length > 0 && (
        <Notice tone="danger">
          Part of the store is damaged and was skipped; <code>alloyd verify</code> says which.
        </Notice>
      )}
    </div>
  );
}

/** Leads to the workflow, whose page has the forms; the reason itself speaks of commands. */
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
    </Notice>
  );
}
