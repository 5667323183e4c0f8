import { post, useStatus } from "../api";
import { attempt, Button, LinkButton, Notice } from "../kit";
import { href, match, useHash } from "./router";

/** What the user should know on whichever page they are. */
export function Banners() {
  const { recording, needs_you, damaged } = useStatus();
  const watching = match("/recording", useHash());
  const dismiss = <Button onClick={() => attempt(post("/attention/clear"))}>Dismiss</Button>;
  return (
    <div className="banners">
      {recording && !watching && (
        <Notice tone="accent" action={<LinkButton href={href("recording")}>Show</LinkButton>}>
          Recording “{recording.name}”
        </Notice>
      )}
      {needs_you.length > 0 && (
        <Notice tone="warning" action={dismiss}>
          {needs_you.at(-1)}
          {needs_you.length > 1 && ` (and ${needs_you.length - 1} more)`}
        </Notice>
      )}
      {damaged.length > 0 && (
        <Notice tone="danger">
          Part of the store is damaged and was skipped; <code>alloyd verify</code> says which.
        </Notice>
      )}
    </div>
  );
}
