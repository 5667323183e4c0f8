// A workflow's next scheduled time, for its card in the library.

import { CalendarClock } from "lucide-react";
import { useQuery } from "../api";
import { moment } from "../kit";
import { seconds, soon } from "./times";

export function NextRun({ workflow }: { workflow: string }) {
  const all = useQuery("/schedules", {}, { topics: ["status"], keep: true }).data ?? [];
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
