// Settings: which model is used, and the log of calls to it.

import { useState } from "react";
import { post, useQuery } from "../api";
import type { ModelState, ModelTrial } from "../api/generated/answers";
import { Button, count, FormDialog, Loaded, TextField } from "../kit";
import { Section } from "./Section";

export function Model() {
  const state = useQuery("/model", {}, { topics: ["status"] });
  return (
    <Section
      title="Model"
      about="Optional. A model names tasks, reads freer sentences, and carries on where replay stops."
    >
      <Loaded query={state}>{(now) => <Choice state={now} />}</Loaded>
      <Calls />
    </Section>
  );
}

function Choice({ state: { endpoint, source, leaves } }: { state: ModelState }) {
  const [open, setOpen] = useState<"set" | "unset">();
  const [remote, setRemote] = useState<{ leaves: string; agree: () => Promise<unknown> }>();
  const [trial, setTrial] = useState<ModelTrial | "waiting">();
  const close = () => setOpen(undefined);

  function tryOut() {
    setTrial("waiting");
    post("/model/trial", {}).then(setTrial, (error: Error) =>
      setTrial({ answers: false, calls_tools: false, words: error.message }),
    );
  }

  async function choose(form: FormData) {
    const text = (name: string) => String(form.get(name)).trim();
    const choice = { model: text("model"), url: text("url") || null };
    const agree = () =>
      post("/model", { ...choice, key: text("key") || null, agreed: true }).then(tryOut);
    const notice = await post("/model/preview", choice);
    if (notice.leaves) setRemote({ leaves: notice.leaves, agree });
    else await agree();
  }

  return (
    <div className="row">
      <div className="grow">
        <p className="clip">
          {endpoint ? `${endpoint.model} at ${endpoint.url}` : "None is used."}
        </p>
        {endpoint && <p className="hint">{leaves ?? "Its server is on this machine."}</p>}
        {source === "environment" && <p className="hint">ALLOY_MODEL chooses it.</p>}
        {endpoint && trial && (
          <p role="status" className={trial === "waiting" || trial.calls_tools ? "hint" : "fault"}>
            {trial === "waiting" ? "Trying it…" : trial.words}
          </p>
        )}
      </div>
      {endpoint && (
        <Button onClick={tryOut} disabled={trial === "waiting"}>
          Try it
        </Button>
      )}
      {source !== "environment" && <Button onClick={() => setOpen("set")}>Choose a model</Button>}
      {source === "settings" && <Button onClick={() => setOpen("unset")}>Use none</Button>}
      {open === "set" && (
        <FormDialog title="Choose a model" action="Choose" onClose={close} onSubmit={choose}>
          <TextField label="Model name" name="model" defaultValue={endpoint?.model} required />
          <TextField
            label="Server"
            name="url"
            defaultValue={endpoint?.url}
            hint="Any OpenAI-compatible one, such as http://127.0.0.1:11434/v1."
          />
          <TextField label="Key" name="key" type="password" hint="It is stored as a secret." />
        </FormDialog>
      )}
      {remote && (
        <FormDialog
          title="Send this to another machine?"
          action="Agree"
          onClose={() => setRemote(undefined)}
          onSubmit={remote.agree}
        >
          <p>{remote.leaves}</p>
        </FormDialog>
      )}
      {open === "unset" && (
        <FormDialog
          title="Use no model?"
          action="Use none"
          onClose={close}
          onSubmit={() => post("/model/unset", {})}
        >
          <p>Its key is destroyed. Nodes that have no steps cannot run without a model.</p>
        </FormDialog>
      )}
    </div>
  );
}

function Calls() {
  const calls = useQuery("/model/calls", {}, { topics: ["status", "workflow"] });
  return (
    <Loaded query={calls}>
      {(all) =>
        all.map(({ call }) => (
          <details key={`${call.at} ${call.purpose}`}>
            <summary>
              {new Date(call.at * 1000).toLocaleString()} · {call.purpose} · {call.host} ·{" "}
              {count(call.prompt_tokens + call.answer_tokens, "token")}
            </summary>
            {[call.system, call.user, call.shape, call.error ?? call.answer]
              .filter(Boolean)
              .map((text) => (
                <p
                  key={text}
                  className="hint"
                  style={{ whiteSpace: "pre-wrap", overflowWrap: "anywhere" }}
                >
                  {text}
                </p>
              ))}
          </details>
        ))
      }
    </Loaded>
  );
}
