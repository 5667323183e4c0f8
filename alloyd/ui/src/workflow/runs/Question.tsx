// The form that answers a waiting run.

import { post, useAction } from "../../api";
import type { QuestionAsked } from "../../api/generated/answers";
import { Button, clock, Notice, TextField } from "../../kit";

const GO_ON = {
  approval: "Approve",
  code: "Send the code",
  sign_in: "Hand back",
  captcha: "Hand back",
};

/** What a run is waiting for. */
export function Question({ id, question }: { id: string; question: QuestionAsked }) {
  const { run, busy, error } = useAction((go_on: boolean, code?: string) =>
    post("/runs/{id}/answer", { id, question: question.id, go_on, code }),
  );
  return (
    <form
      className="stack"
      aria-label="The run needs you"
      onSubmit={(event) => {
        event.preventDefault();
        run(true, String(new FormData(event.currentTarget).get("code") ?? ""));
      }}
    >
      <Notice tone="warning">{question.text}</Notice>
      {question.kind === "code" && <TextField label="Code" name="code" type="password" required />}
      {error && <Notice tone="danger">{error}</Notice>}
      <div className="row wrap">
        <Button type="submit" variant="primary" busy={busy}>
          {GO_ON[question.kind]}
        </Button>
        <Button onClick={() => run(false)}>Decline</Button>
        <span className="hint">It waits until {clock(question.until)}.</span>
      </div>
    </form>
  );
}
