// One batch: its progress, its rows, and the download of its results.

import { ArrowLeft, ChevronLeft, ChevronRight, Download, Play, Square } from "lucide-react";
import { useState } from "react";
import { post, stream, useAction, useQuery } from "../api";
import type { Batch, BatchRow } from "../api/generated/answers";
import { attempt, Button, Check, count, IconButton, Loaded, Notice } from "../kit";
import { usePageState } from "../workflow/pageState";
import { download } from "../workflow/runs/files";
import { Section } from "../workflow/SidePanel";
import { StatusMark } from "../workflow/StatusMark";
import { BatchBadge, counts } from "./BatchBadge";

const PAGE = 50;

export function BatchView({ id, onBack }: { id: string; onBack: () => void }) {
  const [{ offset, troubled }, setWanted] = useState({ offset: 0, troubled: false });
  const fields = { id, offset, troubled, limit: PAGE };
  const page = useQuery("/batches/{id}", fields, { topics: ["run"], keep: true });
  const turn = (by: number) => setWanted({ troubled, offset: offset + by * PAGE });
  return (
    <>
      <div className="row batch-head">
        <IconButton icon={ArrowLeft} label="All batches" onClick={onBack} />
        <h2 className="grow clip">{page.data?.batch.sheet ?? "Batch"}</h2>
        {page.data && <BatchBadge batch={page.data.batch} />}
      </div>
      <Loaded query={page}>
        {({ batch, lost, rows, matching }) => (
          <>
            <Progress batch={batch} lost={lost} />
            <Section>
              <Check
                checked={troubled}
                onChange={(event) => setWanted({ offset: 0, troubled: event.target.checked })}
              >
                Only rows that did not succeed
              </Check>
              {!matching && <p className="hint">There are none.</p>}
            </Section>
            <ol className="wf-entries" aria-label="Rows">
              {rows.map((row) => (
                <Row key={row.row} row={row} />
              ))}
            </ol>
            {matching > PAGE && (
              <div className="row batch-head">
                <span className="hint grow">
                  {offset + 1}–{offset + rows.length} of {matching}
                </span>
                <IconButton
                  icon={ChevronLeft}
                  label="Earlier rows"
                  disabled={!offset}
                  onClick={() => turn(-1)}
                />
                <IconButton
                  icon={ChevronRight}
                  label="Later rows"
                  disabled={offset + PAGE >= matching}
                  onClick={() => turn(1)}
                />
              </div>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

function Progress({ batch, lost }: { batch: Batch; lost: string[] }) {
  const { id, status, tally, total, reason } = batch;
  const isRunning = status === "running";
  const cancel = useAction(() => post("/batches/{id}/cancel", { id }));
  const resume = useAction(() => post("/batches/{id}/resume", { id }));
  const error = cancel.error ?? resume.error;
  return (
    <Section>
      <progress
        className="batch-bar"
        aria-label="Progress"
        max={total}
        value={total - tally.left}
      />
      <p role="status">
        {count(total, "row")}: {counts(batch)}
      </p>
      {reason && <Notice tone="warning">{reason}</Notice>}
      {lost.length > 0 && <Notice tone="warning">Lost the browser at {lost.join(", ")}.</Notice>}
      {tally.unknown > 0 && (
        <Notice tone="warning">A row in doubt is never repeated. Look for it on the site.</Notice>
      )}
      {error && <Notice tone="danger">{error}</Notice>}
      <div className="row wrap">
        {isRunning && (
          <Button icon={Square} busy={cancel.busy} onClick={() => cancel.run()}>
            Stop
          </Button>
        )}
        {!isRunning && tally.resumable > 0 && (
          <Button variant="primary" icon={Play} busy={resume.busy} onClick={() => resume.run()}>
            Resume {count(tally.resumable, "row")}
          </Button>
        )}
        {(["csv", "xlsx"] as const).map((format) => (
          <Button
            key={format}
            icon={Download}
            aria-label={`Download as ${NAMES[format]}`}
            onClick={() => attempt(saveResults(batch, format))}
          >
            {NAMES[format]}
          </Button>
        ))}
      </div>
    </Section>
  );
}

const NAMES = { csv: "CSV", xlsx: "Excel" };

function saveResults({ id, sheet }: Batch, format: keyof typeof NAMES) {
  const name = `${sheet.replace(/\.\w+$/, "")}-results.${format}`;
  return download(name, stream("/batches/{id}/output", { id, format }));
}

function Row({ row: { row, status, cells, reason, outputs, run } }: { row: BatchRow }) {
  const { showRun } = usePageState();
  const found = Object.values(outputs).join(" · ");
  return (
    <li>
      <button
        type="button"
        className="wf-entry batch-row"
        disabled={!run}
        onClick={() => showRun(run ?? undefined)}
      >
        <StatusMark status={status} />
        <span className="grow">
          <span className="clip">{cells.filter(Boolean).join(" · ")}</span>
          {reason && <span className="hint batch-reason">{reason}</span>}
          {!reason && found && <span className="hint clip">{found}</span>}
        </span>
        <span className="hint">Row {row}</span>
      </button>
    </li>
  );
}
