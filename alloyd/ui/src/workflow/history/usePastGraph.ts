// The hook that loads the graph of an earlier version.

import { useEffect, useState } from "react";
import { useQuery } from "../../api";
import type { WorkflowDetail } from "../../api/generated/answers";
import { toast } from "../../kit";
import { type Card, cardsOf } from "../graph/cards";

/** Above this many nodes only the bare graph is asked for, so that scrubbing stays quick. */
const MAX_DETAILED = 30;

/** The graph at a version. While one is on its way, only the newest request waits behind it. */
export function usePastGraph(workflow: WorkflowDetail, wanted: number | undefined) {
  const [version, ask] = useState(wanted);
  const [held, hold] = useState<{ version: number; cards: Card[] }>();
  const fields = version === undefined ? null : { name: workflow.id, version };
  const isDetailed = workflow.nodes.length <= MAX_DETAILED;
  const bare = useQuery("/workflows/{name}/graph", fields, { topics: [] });
  const whole = useQuery("/workflows/{name}", isDetailed ? fields : null, { topics: [] });
  const error = bare.error ?? whole.error;

  if (bare.data && (whole.data || !isDetailed) && held?.version !== bare.data.version) {
    const details = whole.data ? cardsOf(whole.data) : [];
    const cards = bare.data.nodes.map((box, place) => ({ ...box, ...details[place] }));
    hold({ version: bare.data.version, cards });
  }
  const isFree = version === undefined || held?.version === version || error;
  if (wanted !== version && (isFree || wanted === undefined)) ask(wanted);
  if (version === undefined && held) hold(undefined);
  useEffect(() => {
    if (error) toast(error.message, { tone: "danger" });
  }, [error]);
  return wanted === undefined ? undefined : held;
}
