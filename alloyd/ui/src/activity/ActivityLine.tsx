// One captured action as a line: its icon, words and time.

import {
  Compass,
  Dot,
  Keyboard,
  ListChecks,
  type LucideIcon,
  MousePointer2,
  Send,
  SquareCheck,
  TextSelect,
} from "lucide-react";
import type { ActivityEntry } from "../api/generated/answers";
import { clock } from "../kit";

const ICONS: Partial<Record<ActivityEntry["kind"], LucideIcon>> = {
  navigate: Compass,
  back: Compass,
  click: MousePointer2,
  enter: Keyboard,
  key: Keyboard,
  choose: ListChecks,
  tick: SquareCheck,
  select: TextSelect,
  submit: Send,
};

export function ActivityLine({ entry }: { entry: ActivityEntry }) {
  const Icon = ICONS[entry.kind] ?? Dot;
  return (
    <>
      <Icon aria-hidden />
      <span className="grow">{entry.words}</span>
      <time className="hint">{clock(entry.at)}</time>
    </>
  );
}
