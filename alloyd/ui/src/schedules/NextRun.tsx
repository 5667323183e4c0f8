import { CalendarClock } from "lucide-react";
import { useSyncExternalStore } from "react";
import { get, onChange } from "../api";
import type { ScheduleSummary } from "../api/generated/answers";
import { moment } from "../kit";
import { seconds, soon } from "./times";

// All the cards of the library share one answer.
const watchers = new Set<() => void>();
let known: ScheduleSummary[] = [];
let asked = 0;
let stop = () => {};

async function ask() {
  const turn = ++asked;
  const answer = await get("/schedules", {}).catch(() => known);
  if (turn !== asked) return;
  known = answer;
  for (const watcher of watchers) watcher();
}

function subscribe(watcher: () => void) {
  if (!watchers.size) {
    stop = onChange((change) => (!change || change.topic === "status") && ask());
    ask();
  }
  watchers.add(watcher);
  return () => {
    watchers.delete(watcher);
    if (!watchers.size) stop();
  };
}

export function NextRun({ workflow }: { workflow: string }) {
  const all = useSyncExternalStore(subscribe, () => known);
  const own = all.filter((each) => each.workflow_id === workflow);
  if (!own.length) return null;
  const next = Math.min(...own.flatMap((each) => each.coming.map(seconds)));
  const isPaused = next === Infinity;
  return (
    <span className="row next-run" title={isPaused ? undefined : `Next run: ${moment(next)}`}>
      <CalendarClock aria-hidden />
      <span className="unseen">{isPaused ? "Schedule" : "Next run"}</span>
      <span className="clip">{isPaused ? "paused" : soon(next)}</span>
    </span>
  );
}
