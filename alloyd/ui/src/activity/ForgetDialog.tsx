// The dialog that confirms forgetting, and lists what else it destroys.

import type { ReactNode } from "react";
import { post, usePreview } from "../api";
import type { ForgetScope } from "../api/generated/requests";
import { count, FormDialog, Notice, toast } from "../kit";

type Props = {
  title: string;
  action?: string;
  scope: ForgetScope;
  onClose: () => void;
  onDone?: () => void;
  children: ReactNode;
};

/** Nothing is forgotten until the user has seen what goes with it. */
export function ForgetDialog({
  title,
  action = "Forget",
  scope,
  onClose,
  onDone,
  children,
}: Props) {
  const plan = usePreview("/forget/plan", scope);
  const loss = plan.current ? plan.data : undefined;
  const error = plan.current ? plan.error : undefined;
  const also = loss && [
    ...(scope.workflow ? [] : loss.workflows.map((name) => `the workflow “${name}”`)),
    ...(loss.runs ? [count(loss.runs, "past run")] : []),
    ...loss.batches.map((batch) => `the batch ${batch}`),
    ...loss.schedules.map((schedule) => `the schedule ${schedule}`),
    ...loss.logins.map((host) => `the shared login for ${host}`),
    ...(loss.recording ? [`the open recording “${loss.recording}”, if this touches it`] : []),
  ];
  async function forget() {
    await post("/forget", scope);
    toast(scope.workflow ? "Deleted." : "Forgotten.");
    onDone?.();
  }
  return (
    <FormDialog danger disabled={!loss} onSubmit={forget} {...{ title, action, onClose }}>
      <div>{children}</div>
      {!!also?.length && (
        <Notice tone="warning">This also destroys {new Intl.ListFormat("en").format(also)}.</Notice>
      )}
      {error && <Notice tone="danger">{error}</Notice>}
      <p className="muted">This cannot be undone.</p>
    </FormDialog>
  );
}
