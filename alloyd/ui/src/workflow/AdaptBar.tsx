// The field in which a sentence changes the workflow, after a preview.

import { WandSparkles } from "lucide-react";
import { useRef, useState } from "react";
import { post, useAction } from "../api";
import type { AdaptPreview, WorkflowDetail } from "../api/generated/answers";
import { Button, FormDialog, Notice, RemedyButton, toast, useKey } from "../kit";
import { Differences } from "./Differences";
import { usePageState } from "./pageState";
import { useUnsaved } from "./unsaved";

export function AdaptBar() {
  const { workflow, showChanged } = usePageState();
  const [text, setText] = useState("");
  const [asked, setAsked] = useState<AdaptPreview & { text: string }>();
  const [tried, setTried] = useState("");
  const input = useRef<HTMLInputElement>(null);
  useKey("/", () => input.current?.focus());
  const [likeliest, setLikeliest] = useState<string | null>(null);
  const preview = useAction(async (text: string) => {
    setTried(text);
    setLikeliest(null);
    const answer = await post("/workflows/{name}/adapt/preview", { name: workflow.id, text });
    if (answer.likeliest) setLikeliest(answer.likeliest);
    else setAsked({ ...answer, text });
  });
  const error = tried === text && preview.error;

  // A sentence changes the workflow only once its preview is accepted.
  useUnsaved(() => {
    if (text.trim()) preview.run(text);
    return !text.trim();
  });

  async function apply({ text, base }: AdaptPreview & { text: string }) {
    showChanged(await post("/workflows/{name}/adapt", { name: workflow.id, text, base }));
    setText("");
    toast("The workflow is adapted.");
  }

  return (
    <>
      <form
        className="wf-bar wf-adapt"
        onSubmit={(event) => {
          event.preventDefault();
          if (text.trim()) preview.run(text);
        }}
      >
        <WandSparkles aria-hidden />
        <input
          ref={input}
          className="input"
          aria-label="Adapt this workflow"
          placeholder={`Adapt it: “something else” instead of “${exampleIn(workflow) ?? "this"}”`}
          spellCheck={false}
          maxLength={2000}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        {text.trim() && (
          <Button type="submit" busy={preview.busy}>
            Preview
          </Button>
        )}
        {error && (
          <p className="fault" role="alert">
            {error}
            <RemedyButton message={error} />
          </p>
        )}
        {tried === text && likeliest && (
          <div className="wf-likeliest" role="status">
            <span>
              Did you mean <code>{likeliest}</code>?
            </span>
            <Button
              onClick={() => {
                setText(likeliest);
                preview.run(likeliest);
              }}
            >
              Yes, preview
            </Button>
            <Button
              onClick={() => {
                setText(likeliest);
                input.current?.focus();
              }}
            >
              Correct it
            </Button>
          </div>
        )}
      </form>
      {asked && (
        <FormDialog
          title="Apply these changes?"
          action="Apply"
          onSubmit={() => apply(asked)}
          onClose={() => setAsked(undefined)}
        >
          <p className="muted">They become a new version, which you can undo.</p>
          {asked.notes.map((note) => (
            <Notice key={note}>{note}</Notice>
          ))}
          <Differences found={asked.differences} />
        </FormDialog>
      )}
    </>
  );
}

/** The shortest value that was typed for the task itself, and not in order to sign in. */
function exampleIn({ nodes, parameters }: WorkflowDetail) {
  const ofSignIn = nodes
    .flatMap(({ steps }) => steps.slice(0, steps.findLastIndex((step) => step.signs_in) + 1))
    .flatMap((step) => step.value.flatMap((part) => (typeof part === "string" ? [] : part.name)));
  return parameters
    .flatMap(
      (each) => (each.kind === "text" && !ofSignIn.includes(each.name) && each.default) || [],
    )
    .sort((a, b) => b.length - a.length)
    .at(-1);
}
