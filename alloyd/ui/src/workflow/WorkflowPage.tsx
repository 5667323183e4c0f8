// The page of one saved workflow: its graph, side panel and actions.

import { exportFile } from "./runs/files";
import "./workflow.css";
import { CircleDot, Download, Play, Redo2, Repeat, SearchX, Undo2, X } from "lucide-react";
import { useCallback, useEffect, useMemo, useState } from "react";
import { useQuery } from "../api";
import type { WorkflowDetail } from "../api/generated/answers";
import {
  attempt,
  Button,
  Empty,
  Failure,
  IconButton,
  LinkButton,
  Menu,
  Page,
  useKey,
  Waiting,
} from "../kit";
import { href } from "../shell/router";
import { AdaptBar } from "./AdaptBar";
import { useAddress } from "./address";
import { EditingContext } from "./editing";
import { Canvas } from "./graph/Canvas";
import { cardsOf, withRun } from "./graph/cards";
import { usePastGraph } from "./history/usePastGraph";
import { AddNode } from "./inspector/AddNode";
import { onlyReads } from "./inspector/Loop";
import { NextStep } from "./NextStep";
import { type PageState, PageStateContext, type RunPreset } from "./pageState";
import { recordInto } from "./recordInto";
import { RunDialog } from "./runs/RunDialog";
import { useRun } from "./runs/useRun";
import { type Place, SidePanel } from "./SidePanel";
import { TABS } from "./tabs";
import { saveAll } from "./unsaved";
import { useChanges, useWorkflow } from "./useWorkflow";

export function WorkflowPage({ name }: { name: string }) {
  const { data, error, reload } = useWorkflow(name);
  if (data) return <Opened key={data.id} asked={data} />;
  const back = <LinkButton href={href()}>Go to your workflows</LinkButton>;
  return (
    <Page title={name} fill>
      {!error && <Waiting />}
      {error && error.status !== 404 && <Failure error={error} retry={reload} />}
      {error?.status === 404 && (
        <Empty icon={SearchX} title="There is no such workflow" action={back}>
          It may have been renamed or deleted.
        </Empty>
      )}
    </Page>
  );
}

function Opened({ asked }: { asked: WorkflowDetail }) {
  const [address, go] = useAddress();
  const [preset, setPreset] = useState<RunPreset>();
  const [open, setOpen] = useState(false);
  const [chosen, choose] = useState<string>();
  // Whoever makes a change wants to see it, and not the version that they were looking back at.
  const { workflow, showChanged, edit, move, settled } = useChanges(asked, () =>
    go({ version: undefined, run: undefined }, "replace"),
  );
  const tab = TABS.find((each) => each.id === address.tab)?.id ?? "edit";
  const runId = address.run || undefined;
  const scrubbed = address.version && Math.min(address.version, workflow.version);
  const showPast = useCallback<PageState["showPast"]>((version, how) => go({ version }, how), [go]);

  useEffect(() => {
    if (address.run !== "") return;
    setPreset({});
    go({ run: undefined }, "replace");
  }, [address.run, go]);
  useEffect(() => {
    if (tab !== "edit" || runId) setOpen(true);
  }, [tab, runId]);

  const runs = useQuery("/runs", { name: workflow.id, limit: 50 }, { topics: ["run"] });
  const watched = runId ?? runs.data?.find((each) => each.status === "running")?.id;
  const run = useRun(watched);
  const wanted = { history: scrubbed, runs: runId ? run.data?.version : undefined }[tab];
  const past = wanted === workflow.version ? undefined : wanted;
  const graph = usePastGraph(workflow, past);
  const drawn = graph?.version ?? workflow.version;
  const overlay = tab === "runs" || run.data?.status === "running" ? run.data : undefined;
  const cards = useMemo(() => {
    const plain = graph?.cards ?? cardsOf(workflow);
    return overlay?.version === drawn ? withRun(plain, overlay) : plain;
  }, [workflow, graph, overlay, drawn]);
  const selected = cards.find((each) => each.id === chosen)?.id;
  const busy = cards.find((each) => each.status === "running" || each.changed)?.id;

  function select(node: string | undefined) {
    choose(node);
    const stays = past !== undefined || (tab === "runs" && runId);
    if (node) showTab({ tab: stays ? tab : "edit", open: true });
  }
  function showTab(place: Place) {
    go({ tab: place.tab });
    setOpen(place.open);
  }
  function showRun(id: string | undefined) {
    choose(undefined);
    go({ tab: "runs", run: id });
    setOpen(true);
  }
  async function askToRun(given: RunPreset = { version: past }) {
    if (!(await saveAll())) return;
    await settled();
    setPreset(given);
  }
  const state: PageState = {
    workflow,
    showChanged,
    past,
    drawn,
    showPast,
    runs,
    runId,
    run,
    showRun,
    batchId: address.batch,
    showBatch: (batch) => go({ batch }),
    askToRun,
  };

  useKey("mod+z", () => move("undo"));
  useKey("mod+shift+z", () => move("redo"));
  useKey("mod+y", () => move("redo"));
  useKey("mod+Enter", askToRun);
  useKey("Escape", () => choose(undefined));

  const actions = (
    <>
      <IconButton
        icon={Undo2}
        label="Undo"
        title={`Undo (Ctrl+Z): ${workflow.undo ?? "nothing yet"}`}
        disabled={!workflow.undo}
        onClick={() => move("undo")}
      />
      <IconButton
        icon={Redo2}
        label="Redo"
        title={`Redo (Ctrl+Shift+Z): ${workflow.redo ?? "nothing yet"}`}
        disabled={!workflow.redo}
        onClick={() => move("redo")}
      />
      <Menu
        label="More for this workflow"
        items={[
          { label: "Record more", icon: CircleDot, onSelect: () => recordInto(workflow.id) },
          { label: "Export", icon: Download, onSelect: () => attempt(exportFile(workflow.id)) },
        ]}
      />
      <Button variant="primary" icon={Play} title="Run (Ctrl+Enter)" onClick={() => askToRun()}>
        Run
      </Button>
    </>
  );
  return (
    <PageStateContext value={state}>
      <EditingContext value={{ workflow, version: workflow.version, edit, selected, select }}>
        <Page title={workflow.name} actions={actions} fill>
          <div className="wf-desk">
            <div className="wf-stage">
              <AdaptBar />
              {address.guided && <NextStep onClose={() => go({ guided: false }, "replace")} />}
              <Canvas
                cards={cards}
                readOnly={!!graph}
                follow={busy ?? overlay?.stopped_at?.node}
                tools={!graph && <AddNode />}
              >
                {!graph && !selected && tab === "edit" && workflow.loopable.length > 0 && (
                  <div className="wf-flag card">
                    <Button
                      variant="ghost"
                      icon={Repeat}
                      onClick={() => select(workflow.loopable[0])}
                    >
                      {workflow.nodes.some(
                        (each) => each.id === workflow.loopable[0] && onlyReads(each),
                      )
                        ? "Collect this list?"
                        : "Repeat for every row?"}
                    </Button>
                  </div>
                )}
                {graph && (
                  <div className="wf-flag card">
                    Version {graph.version}
                    <IconButton
                      icon={X}
                      label="Back to the latest version"
                      onClick={() => (tab === "runs" ? showRun(undefined) : showPast(undefined))}
                    />
                  </div>
                )}
              </Canvas>
            </div>
            <SidePanel
              tabs={TABS}
              place={{ tab, open }}
              go={showTab}
              showing={`${runId} ${address.batch} ${run.data?.question?.id}`}
            />
          </div>
          {preset && <RunDialog preset={preset} onClose={() => setPreset(undefined)} />}
        </Page>
      </EditingContext>
    </PageStateContext>
  );
}
