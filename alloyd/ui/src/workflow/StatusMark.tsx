// The icon for the status of a run, node, step or row.

import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleHelp,
  CircleX,
  FlaskConical,
  Hand,
  LoaderCircle,
  StepForward,
} from "lucide-react";
import { label } from "../kit";

const MARKS = {
  waiting: [CircleDashed, "neutral"],
  not_reached: [CircleDashed, "neutral"],
  running: [LoaderCircle, "accent spinner"],
  succeeded: [CircleCheck, "success"],
  done: [CircleCheck, "success"],
  failed: [CircleX, "danger"],
  stopped: [CircleX, "danger"],
  needs_you: [Hand, "warning"],
  unknown: [CircleHelp, "warning"],
  resumed: [StepForward, "neutral"],
  cancelled: [Ban, "neutral"],
  skipped: [Ban, "neutral"],
  rehearsed: [FlaskConical, "neutral"],
} as const;

export function StatusMark({ status }: { status: keyof typeof MARKS }) {
  const [Icon, tone] = MARKS[status];
  return <Icon className={`wf-mark ${tone}`} role="img" aria-label={label(status)} />;
}
