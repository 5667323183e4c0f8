import { ArrowDownToLine, ArrowUpToLine } from "lucide-react";
import type { ActivityEntry } from "../api/generated/answers";
import { IconButton } from "../kit";
import { DeedLine } from "./DeedLine";

const AROUND = 3;

type Ends = { since: number; until: number };
type Props = Ends & { deeds: ActivityEntry[]; without: number[]; onMove: (ends: Ends) => void };

/** A stretch's actions, oldest first, and a few on either side to which it can be widened. */
export function Boundaries({ deeds, since, until, without, onMove }: Props) {
  const first = deeds.findIndex((deed) => deed.at >= since);
  const last = deeds.findLastIndex((deed) => deed.at <= until);
  return (
    <ol className="card boundaries" aria-label="Actions">
      {deeds.slice(Math.max(first - AROUND, 0), last + AROUND + 1).map((deed) => {
        const { id, at, tab, url, words } = deed;
        const inside = since <= at && at <= until;
        const dropped = inside && without.includes(tab);
        return (
          <li key={id} title={url} data-inside={inside} data-dropped={dropped}>
            <DeedLine deed={deed} />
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
