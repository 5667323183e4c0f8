import { WandSparkles } from "lucide-react";
import { useRef, useState } from "react";
import { post, useAction } from "../api";
import type { Preview } from "../api/generated/answers";
import { Button, FormDialog, Notice, toast, useKey } from "../kit";
import { Differences } from "./Differences";
import { useDesk } from "./desk";
import { withoutCommands } from "./Words";

export function AdaptBar() {
  const { flow, took } = useDesk();
  const [text, setText] = useState("");
  const [asked, setAsked] = useState<Preview & { text: string }>();
  const [tried, setTried] = useState("");
  const input = useRef<HTMLInputElement>(null);
  useKey("/", () => input.current?.focus());
  const preview = useAction(async () => {
    setTried(text);
    setAsked({ ...(await post("/workflows/{name}/adapt/preview", { name: flow.id, text })), text });
  });
  const example = flow.parameters
    .flatMap((each) => (each.kind === "text" && each.default) || [])
    .sort((a, b) => b.length - a.length)
    .at(-1);
  const error = tried === text && preview.error;

  async function apply({ text, base }: Preview & { text: string }) {
    took(await post("/workflows/{name}/adapt", { name: flow.id, text, base }));
    setText("");
    toast("The workflow is adapted.");
  }

  return (
    <>
      <form
        className="wf-bar wf-adapt"
        onSubmit={(event) => {
          event.preventDefault();
          if (text.trim()) preview.run();
        }}
      >
        <WandSparkles aria-hidden />
        <input
          ref={input}
          className="input"
          aria-label="Adapt this workflow"
          placeholder={`Adapt it: “something else” instead of “${example ?? "this"}”`}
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
            {withoutCommands(error)}
          </p>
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
