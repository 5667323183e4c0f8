// A batch's status as a badge, and its row counts as text.

import type { Batch } from "../api/generated/answers";
import { Badge, Outcome } from "../kit";

const COUNTS = [
  ["succeeded", "succeeded"],
  ["failed", "failed"],
  ["unknown", "in doubt"],
  ["left", "left"],
] as const;

export const counts = ({ tally }: Batch) =>
  COUNTS.flatMap(([key, words]) => (tally[key] ? `${tally[key]} ${words}` : [])).join(", ");

/** Green only if every row succeeded. */
export function BatchBadge({ batch: { status, tally, total } }: { batch: Batch }) {
  if (status === "paused") return <Badge tone="warning">Paused</Badge>;
  if (status !== "finished") return <Outcome status={status} />;
  if (tally.succeeded === total) return <Outcome status="succeeded" />;
  if (!tally.succeeded && !tally.unknown) return <Outcome status="failed" />;
  return <Badge tone="warning">{tally.succeeded ? "Partly done" : "In doubt"}</Badge>;
}
