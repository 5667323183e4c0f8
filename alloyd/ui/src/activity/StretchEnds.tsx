// The list of actions in which the user picks where a stretch of capture begins and ends.

import { ArrowDownToLine, ArrowUpToLine } from "lucide-react";
import type { ActivityEntry } from "../api/generated/answers";
import { IconButton } from "../kit";
import { ActivityLine } from "./ActivityLine";

const AROUND = 3;

type Ends = { since: number; until: number };
type Props = Ends & { entries: ActivityEntry[]; without: number[]; onMove: (ends: Ends) => void };

/** A stretch's actions, oldest first, and a few on either side to which it can be widened. */
export function StretchEnds({ entries, since, until, without, onMove }: Props) {
  const first = entries.findIndex((entry) => entry.at >= since);
  const last = entries.findLastIndex((entry) => entry.at <= until);
  return (
    <ol className="card boundaries" aria-label="Actions">
      {entries.slice(Math.max(first - AROUND, 0), last + AROUND + 1).map((entry) => {
        const { id, at, tab, url, words } = entry;
        const inside = since <= at && at <= until;
        const dropped = inside && without.includes(tab);
        return (
          <li key={id} title={url} data-inside={inside} data-dropped={dropped}>
            <ActivityLine entry={entry} />
            {(!inside || dropped) && <span className="unseen">Left out</span>}
            <IconButton
              icon={ArrowUpToLine}
              label={`Begin at: ${words}`}
              title="Begin here"
              aria-pressed={at === since}
              onClick={() => onMove({ since: at, until: Math.max(at, until) })}
            />
            <IconButton
              icon={ArrowDownToLine}
              label={`End at: ${words}`}
              title="End here"
              aria-pressed={at === until}
              onClick={() => onMove({ since: Math.min(at, since), until: at })}
            />
          </li>
        );
      })}
    </ol>
  );
}
