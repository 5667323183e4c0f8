// The page of a recording in progress, with its growing graph.

import "./workflow.css";
import { Check, CircleDot, MousePointerClick, Pause, Play, Trash2 } from "lucide-react";
import { useMemo, useState } from "react";
import { post, useAction, useQuery, useStatus } from "../api";
import type { Draft } from "../api/generated/answers";
import {
  attempt,
  Button,
  count,
  Empty,
  FormDialog,
  IconButton,
  LinkButton,
  Loaded,
  Notice,
  Page,
} from "../kit";
import { href, navigate } from "../shell/router";
import { workflowHref } from "./address";
import { DraftSteps, DraftTabs } from "./DraftPanels";
import { type Edit, EditingContext, SUMMARY } from "./editing";
import { Canvas } from "./graph/Canvas";
import { cardsOf } from "./graph/cards";
import { type Place, SidePanel, type Tab } from "./SidePanel";
import { saveAll } from "./unsaved";

const TABS: Tab[] = [
  { id: "edit", label: "Steps", Panel: DraftSteps },
  { id: "tabs", label: "Tabs", Panel: DraftTabs },
];

export function RecordingPage() {
  const { recording } = useStatus();
  const draft = useQuery("/recording/draft", recording ? {} : null);
  const [discarding, setDiscarding] = useState(false);
  const finish = useAction(async () => {
    if (!(await saveAll())) return;
    const saved = await attempt(post("/recording/stop"));
    if (saved) navigate(workflowHref(saved.name, { guided: !recording?.onto }), { replace: true });
  });

  if (!recording) {
    const back = <LinkButton href={href()}>Go to your workflows</LinkButton>;
    return (
      <Page title="Recording" fill>
        {!finish.busy && (
          <Empty icon={CircleDot} title="Nothing is being recorded" action={back}>
            A recording that has ended is among your workflows, where you can also begin another.
          </Empty>
        )}
      </Page>
    );
  }

  async function discard() {
    const { onto, name } = await post("/recording/cancel");
    navigate(onto ? href("workflows", name) : href(), { replace: true });
  }
  const actions = (
    <>
      <IconButton icon={Trash2} label="Discard the recording" onClick={() => setDiscarding(true)} />
      <Button variant="primary" icon={Check} busy={finish.busy} onClick={() => finish.run()}>
        Finish
      </Button>
    </>
  );
  return (
    <Page title={recording.name} actions={actions} fill>
      <Loaded query={draft}>{(data) => <DraftEditor draft={data} reload={draft.reload} />}</Loaded>
      {discarding && (
        <FormDialog
          title="Discard this recording?"
          action="Discard"
          danger
          onSubmit={discard}
          onClose={() => setDiscarding(false)}
        >
          <p>{recording.onto ? "The workflow stays as it was." : "No workflow is made of it."}</p>
        </FormDialog>
      )}
    </Page>
  );
}

function DraftEditor({ draft, reload }: { draft: Draft; reload: () => void }) {
  const { extension_connected, practice_url } = useStatus();
  const { paused, onto, node } = draft.recording;
  const [place, go] = useState<Place>({ tab: "edit", open: false });
  const [chosen, choose] = useState<string>();
  const cards = useMemo(() => cardsOf(draft, true), [draft]);
  const selected = cards.find((each) => each.id === chosen)?.id;
  const tasks = cards.filter((each) => each.id !== SUMMARY);
  const anew = cards.find((each) => each.id === node);
  const steps = (anew ? [anew] : tasks).reduce((sum, each) => sum + each.steps, 0);

  async function edit(edits: Edit[]) {
    const edited = await post("/recording/edits", { edits });
    reload();
    return edited;
  }
  function select(id: string | undefined) {
    choose(id);
    if (id) go({ tab: "edit", open: true });
  }
  const toggle = () =>
    attempt(post(paused ? "/recording/resume" : "/recording/pause").then(reload));
  const practise = (
    <LinkButton href={practice_url} target="_blank" rel="noreferrer">
      Open the practice site
    </LinkButton>
  );

  return (
    <EditingContext value={{ workflow: draft, edit, selected, select }}>
      <div className="wf-desk">
        <div className="wf-stage">
          <div className="wf-bar">
            <span className="wf-live" data-paused={paused} />
            <p className="grow clip" role="status">
              <strong>{paused ? "Paused" : "Recording"}</strong>
              {" · "}
              <span className="muted">
                {paused ? "Nothing is added" : anew ? anew.name : count(steps, "step")}
              </span>
            </p>
            <Button icon={paused ? Play : Pause} onClick={toggle}>
              {paused ? "Resume" : "Pause"}
            </Button>
          </div>
          {!extension_connected && (
            <Notice tone="warning">
              The extension is not connected, so nothing arrives. <a href={href()}>Connect it</a>
            </Notice>
          )}
          {onto && (
            <Notice tone="accent">
              {anew
                ? `Do only “${anew.name}” again. The other nodes stay.`
                : "What you do now is added at the end."}
            </Notice>
          )}
          {draft.problem && (onto || tasks.length > 0) && (
            <Notice tone="warning">{draft.problem}</Notice>
          )}
          <Canvas cards={cards} follow={(anew ?? tasks.at(-1))?.id}>
            {!cards.length && (
              <Empty icon={MousePointerClick} title="Do the task in your browser" action={practise}>
                Each part of it appears here as you go. Passwords never leave the page.
              </Empty>
            )}
          </Canvas>
        </div>
        <SidePanel tabs={TABS} place={place} go={go} />
      </div>
    </EditingContext>
  );
}
