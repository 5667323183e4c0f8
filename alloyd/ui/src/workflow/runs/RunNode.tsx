// One node of a run: its outputs, steps and pictures.

import { ChevronRight } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { useQuery } from "../../api";
import type { NodeDetail, RunDetail, StepDetail } from "../../api/generated/answers";
import { Dialog } from "../../kit";
import { useEditing } from "../editing";
import { ParameterText } from "../ParameterText";
import { StatusMark } from "../StatusMark";
import { Pairs } from "./Changes";
import { WithTables } from "./Result";

type Props = { run: RunDetail; node: NodeDetail; startsOpen: boolean };

export const stepAnchor = (step: string) => `run-step-${step}`;

/** Its pictures are asked for only while it is open. */
export function RunNode({ run, node, startsOpen }: Props) {
  const isSelected = useEditing().selected === node.id;
  const [wanted, want] = useState<boolean>();
  const open =
    wanted ?? (startsOpen || node.status === "running" || run.stopped_at?.node === node.id);
  const box = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    if (!isSelected) return;
    want(true);
    box.current?.scrollIntoView({ block: "nearest" });
  }, [isSelected]);
  return (
    <div className="wf-section">
      <details
        ref={box}
        className="wf-run-node"
        open={open}
        onToggle={({ currentTarget }) => currentTarget.open !== open && want(!open)}
      >
        <summary>
          <StatusMark status={node.status} />
          <span className="grow">{node.name}</span>
          <ChevronRight className="wf-chevron muted" aria-hidden />
        </summary>
        {open && (
          <div className="stack">
            {node.status === "skipped" && node.reason && <p className="hint">{node.reason}</p>}
            <Pairs
              show={(text) => <WithTables text={text} />}
              values={Object.fromEntries(
                Object.entries(node.outputs).filter(([name]) => name !== node.table?.name),
              )}
            />
            <Rows node={node} />
            <ol className="wf-steps">
              {node.steps.map((step) => (
                <li
                  key={step.id}
                  id={stepAnchor(step.id)}
                  className="wf-step"
                  data-stopped={step.status === "stopped"}
                  tabIndex={-1}
                >
                  <StatusMark status={step.status} />
                  <div className="grow">
                    <p>
                      <ParameterText>{step.words}</ParameterText>
                    </p>
                    {step.note && <p className="hint">{step.note}</p>}
                  </div>
                  {step.picture && <Picture id={run.id} node={node.id} step={step} />}
                </li>
              ))}
            </ol>
          </div>
        )}
      </details>
    </div>
  );
}

/** The rows that a loop has finished, and those that it has listed and not reached. */
function Rows({ node }: { node: NodeDetail }) {
  const ended = new Set(node.rows.map(({ row }) => row));
  const ahead = node.status === "running" ? "waiting" : "not_reached";
  const left = (node.listed?.names ?? []).filter((row) => !ended.has(row));
  const rows = [
    ...node.rows,
    ...left.map((row) => ({ row, status: ahead, reason: null }) as const),
  ];
  if (!rows.length) return null;
  return (
    <ol className="wf-steps" aria-label="Rows">
      {rows.map(({ row, status, reason }, place) => (
        <li key={place} className="wf-step">
          <StatusMark status={status} />
          <div className="grow">
            <p>{row}</p>
            {reason && <p className="hint">{reason}</p>}
          </div>
        </li>
      ))}
    </ol>
  );
}

function Picture({ id, node, step }: { id: string; node: string; step: StepDetail }) {
  const [large, enlarge] = useState(false);
  const fields = { id, node, step: step.turn };
  const { data } = useQuery("/runs/{id}/pictures/{node}/{step}", fields, { topics: [] });
  const src = data && `data:image/jpeg;base64,${data.jpeg}`;
  const words = `The page after: ${step.words}`;
  return (
    <>
      <button
        type="button"
        className="wf-thumb"
        aria-label={words}
        disabled={!src}
        onClick={() => enlarge(true)}
      >
        {src && <img src={src} alt="" />}
      </button>
      {large && (
        <Dialog title={step.words} wide onClose={() => enlarge(false)}>
          <img className="wf-picture" src={src} alt={words} />
        </Dialog>
      )}
    </>
  );
}
