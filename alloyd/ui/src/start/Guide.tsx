// The guide for a new user: connect, record, run, change a value.

import "./start.css";
import { Check, CircleDot, Play, X } from "lucide-react";
import { useState } from "react";
import { useStatus } from "../api";
import { Button, IconButton, LinkButton, Page } from "../kit";
import { RecordDialog } from "../library/RecordDialog";
import { workflowHref } from "../workflow/address";
import { Connect } from "./Connect";
import { useProgress } from "./progress";

export function StartPage() {
  return (
    <Page title="Get started">
      <Guide />
    </Page>
  );
}

/** One that can be dismissed stands above other content: it is brief, and goes once it is done. */
export function Guide({ onDismiss }: { onDismiss?: () => void }) {
  const { practice_url } = useStatus();
  const progress = useProgress();
  const [recording, setRecording] = useState<"practice" | "own">();
  if (!progress) return null;
  const { done, latest } = progress;
  const next = done.indexOf(false, onDismiss ? 1 : 0);
  if (onDismiss && next < 0) return null;

  const open = latest && (
    <LinkButton
      variant="primary"
      icon={Play}
      href={workflowHref(latest.name, { run: "", guided: true })}
    >
      <span className="clip">Run “{latest.name}”</span>
    </LinkButton>
  );
  const steps = [
    {
      title: done[0] ? "Your browser is connected" : "Connect your browser",
      words: "Alloy’s extension sees what you show it, and only while you let it.",
      action: <Connect />,
    },
    {
      title: "Record a task",
      words: "Do it once, by hand. The practice site is a small shop on this computer.",
      action: (
        <div className="row wrap">
          <Button variant="primary" icon={CircleDot} onClick={() => setRecording("practice")}>
            Record on the practice site
          </Button>
          <Button onClick={() => setRecording("own")}>Use my own site</Button>
        </div>
      ),
    },
    {
      title: "Run it",
      words:
        "Alloy repeats the task, and asks before it changes anything. It never saw your password, so it asks for that too.",
      action: open,
    },
    {
      title: "Change a value",
      words: "What you typed became parameters. Run it again with another one, such as the city.",
      action: open,
    },
  ];
  const list = steps.map(({ title, words, action }, index) => (
    <li key={title} aria-current={index === next ? "step" : undefined} data-done={done[index]}>
      <span className="step-mark">
        {done[index] ? <Check role="img" aria-label="Done" /> : index + 1}
      </span>
      <div className="grow">
        <h3>{title}</h3>
        <p className="muted">{words}</p>
        {index === next && <div className="step-action">{action}</div>}
      </div>
      {onDismiss && <IconButton icon={X} label="Hide the guide" onClick={onDismiss} />}
    </li>
  ));
  return (
    <section className={onDismiss ? undefined : "welcome"} aria-label="Get started">
      {!onDismiss && (
        <header>
          <h2>Show it once. Alloy does it again.</h2>
          <p className="muted">
            A task in your browser becomes a workflow that you can read, edit and run with other
            values.
          </p>
        </header>
      )}
      <ol className="card guide">{onDismiss ? list[next] : list}</ol>
      {!onDismiss && (
        <p className="hint">
          What Alloy sees stays on this computer, encrypted. You can also just{" "}
          <a href={practice_url} target="_blank" rel="noreferrer">
            look around the practice site
          </a>
          .
        </p>
      )}
      {recording && (
        <RecordDialog practice={recording === "practice"} onClose={() => setRecording(undefined)} />
      )}
    </section>
  );
}
