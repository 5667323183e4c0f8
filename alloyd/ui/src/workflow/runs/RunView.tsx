// One run in the Runs tab: its status, result, downloads and nodes.

import { ArrowLeft, Download, RotateCw, Square } from "lucide-react";
import { post, stream, useAction } from "../../api";
import type { RunDetail } from "../../api/generated/answers";
import {
  ago,
  attempt,
  Button,
  count,
  IconButton,
  Loaded,
  moment,
  Notice,
  Outcome,
} from "../../kit";
import { RunFiles } from "../../outputs/RunFiles";
import { DataTable } from "../DataTable";
import { SUMMARY } from "../editing";
import { usePageState } from "../pageState";
import { Section } from "../SidePanel";
import { Pairs } from "./Changes";
import { download, withFileNames } from "./files";
import { Question } from "./Question";
import { Result } from "./Result";
import { RunNode } from "./RunNode";
import { StopReason } from "./StopReason";

const FEW = 6;

export function RunView() {
  const { run, showRun } = usePageState();
  return (
    <>
      <Section>
        <div className="row">
          <IconButton icon={ArrowLeft} label="All runs" onClick={() => showRun(undefined)} />
          {run.data && <Heading run={run.data} />}
        </div>
        {run.data?.question && (
          <Question key={run.data.question.id} id={run.data.id} question={run.data.question} />
        )}
        {run.data?.condensed && (
          <p className="hint">Only the outcome of this run is still kept, and not its steps.</p>
        )}
        {run.data?.reason && <StopReason run={run.data} />}
      </Section>
      <Loaded query={run}>{(data) => <Results run={data} />}</Loaded>
    </>
  );
}

function Heading({ run }: { run: RunDetail }) {
  const { askToRun } = usePageState();
  const cancel = useAction(() => attempt(post("/runs/{id}/cancel", { id: run.id })));
  const isHalfDone = run.changes_made > 0 && run.status !== "succeeded";
  return (
    <>
      <span role="status">
        <Outcome status={run.status} rehearsal={run.rehearsal} />
      </span>
      <span className="hint grow clip" title={moment(run.started)}>
        {run.finished ? `${(run.finished - run.started).toFixed(1)} s · ` : ""}
        {run.tokens ? `${count(run.tokens, "token")} · ` : ""}
        {ago(run.started)}
      </span>
      {run.status === "running" ? (
        <Button icon={Square} busy={cancel.busy} onClick={() => cancel.run()}>
          Cancel the run
        </Button>
      ) : (
        !isHalfDone && (
          <Button icon={RotateCw} onClick={() => askToRun({ again: run.id })}>
            Run again
          </Button>
        )
      )}
    </>
  );
}

function Results({ run }: { run: RunDetail }) {
  const { workflow } = usePageState();
  const save = (name: string) =>
    download(name, stream("/runs/{id}/downloads/{name}", { id: run.id, name }));
  const nodes = run.nodes.filter((node) => node.id !== SUMMARY);
  const tables = nodes.flatMap((node) => node.table ?? []);
  // The result's text repeats each table, indented under its name.
  const result = tables.reduce(
    (rest, { name }) =>
      rest.replace(new RegExp(`\\n  ${name.replace(/\W|_/g, ".")}:(\\n    .*)+`), ""),
    run.result,
  );
  // A node's title is left over if its table was all that it gave.
  const text = tables.length ? result.replace(/^\S.*:$(?!\n {2})\n?/gm, "").trim() : result;
  return (
    <>
      {(run.result || tables.length > 0 || run.notes.length > 0) && (
        <Section title="Result">
          {text && <Result text={text} />}
          {tables.map((table) => (
            <DataTable key={table.name} table={table} />
          ))}
          {[...new Set(run.notes)].map((note) => (
            <Notice key={note}>{note}</Notice>
          ))}
        </Section>
      )}
      <RunFiles run={run} />
      {run.downloads.length > 0 && (
        <Section title="Downloads">
          {run.downloads.map(({ name }) => (
            <button
              key={name}
              type="button"
              className="wf-entry"
              onClick={() => attempt(save(name))}
            >
              <Download aria-hidden />
              <span className="clip">{name}</span>
            </button>
          ))}
        </Section>
      )}
      {nodes.map((node) => (
        <RunNode key={node.id} run={run} node={node} startsOpen={nodes.length <= FEW} />
      ))}
      {Object.keys(run.values).length > 0 && (
        <Section title="Values">
          <Pairs values={withFileNames(run.values, workflow.parameters)} />
        </Section>
      )}
    </>
  );
}
