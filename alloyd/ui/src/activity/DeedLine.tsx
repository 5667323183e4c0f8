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

export function DeedLine({ deed }: { deed: ActivityEntry }) {
  const Icon = ICONS[deed.kind] ?? Dot;
  return (
    <>
      <Icon aria-hidden />
      <span className="grow">{deed.words}</span>
      <time className="hint">{clock(deed.at)}</time>
    </>
  );
}
