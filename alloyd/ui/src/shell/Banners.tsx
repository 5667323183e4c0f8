// The banners above every page: a recording, a run that needs the user, or damage.

import { useState } from "react";
import { post, useAction, useStatus } from "../api";
import { attempt, Button, Dialog, LinkButton, Notice } from "../kit";
import { Attention } from "./Attention";
import { href, match, useHash } from "./router";

/** What the user should know on whichever page they are. */
export function Banners() {
  const { recording, damaged } = useStatus();
  const watching = match("/recording", useHash());
  return (
    <div className="banners">
      {recording && !watching && (
        <Notice tone="accent" action={<LinkButton href={href("recording")}>Show</LinkButton>}>
          Recording “{recording.name}”
        </Notice>
      )}
      <Attention />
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
