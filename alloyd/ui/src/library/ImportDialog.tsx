// The dialog that imports a workflow file and shows what it would do.

import { useState } from "react";
import { post, useAction } from "../api";
import type { WorkflowDetail } from "../api/generated/answers";
import { Button, Dialog, hostOf, LinkButton, Notice, TextField, Waiting } from "../kit";
import { href } from "../shell/router";

const MAX_BYTES = 1024 * 1024;

export function ImportDialog({ onClose }: { onClose: () => void }) {
  const [brought, setBrought] = useState<WorkflowDetail>();
  const bring = useAction(async (file: File) => {
    if (file.size > MAX_BYTES) throw new Error("That file is over 1 MB; choose an export.");
    setBrought(await post("/library/import", { text: await file.text() }));
  });
  if (brought) return <Review workflow={brought} onClose={onClose} />;
  return (
    <Dialog title="Import a workflow" onClose={onClose}>
      <TextField
        label="Workflow file"
        type="file"
        accept=".json,application/json"
        hint="An export from Alloy, or JSON from Chrome’s Recorder. Nothing runs yet. You see its sites and what it changes first."
        error={bring.error}
        onChange={async ({ target }) => {
          if (target.files?.[0]) await bring.run(target.files[0]);
          // So that the same file, once mended, can be chosen again.
          target.value = "";
        }}
      />
      {bring.busy && <Waiting>Reading the file…</Waiting>}
    </Dialog>
  );
}

function Review({ workflow, onClose }: { workflow: WorkflowDetail; onClose: () => void }) {
  const remove = useAction(async () => {
    await post("/workflows/{name}/delete", { name: workflow.id });
    onClose();
  });
  const secrets = workflow.parameters.filter((each) => each.kind === "secret");
  const footer = (
    <>
      <Button busy={remove.busy} onClick={() => remove.run()}>
        Remove it
      </Button>
      <LinkButton variant="primary" href={href("workflows", workflow.name)}>
        Keep and open
      </LinkButton>
    </>
  );
  return (
    <Dialog title={`Imported “${workflow.name}”`} onClose={onClose} footer={footer}>
      <p className="muted">A run acts as you. Keep it only if you expect all of this.</p>
      <Facts title="Sites it visits" none="None" lines={workflow.sites.map(hostOf)} />
      <Facts
        title="Steps that change something"
        none="The file marks none."
        lines={workflow.changing.map((step) => `${step.words}, on ${hostOf(step.site)}`)}
      />
      <Facts
        title="Secrets it asks for"
        none="None"
        lines={secrets.map((each) => `${each.name}, for ${hostOf(each.site ?? "no site")}`)}
      />
      {workflow.warnings.map((warning) => (
        <Notice key={warning} tone="warning">
          {warning}
        </Notice>
      ))}
      {remove.error && <Notice tone="danger">{remove.error}</Notice>}
    </Dialog>
  );
}

function Facts({ title, lines, none }: { title: string; lines: string[]; none: string }) {
  return (
    <section className="facts" aria-label={title}>
      <h3>{title}</h3>
      <ul>
        {lines.map((line, index) => (
          <li key={index}>{line}</li>
        ))}
        {!lines.length && <li className="muted">{none}</li>}
      </ul>
    </section>
  );
}
