// A list of schedules, and the badge for a schedule's state.

import type { ScheduleSummary } from "../api/generated/answers";
import { Badge, Outcome } from "../kit";
import { href } from "../shell/router";
import { inZone, seconds, zoneWords } from "./times";

export function ScheduleBadge({ schedule }: { schedule: ScheduleSummary }) {
  const { state, reason, unapproved, last } = schedule;
  if (state === "running") return <Outcome status="running" />;
  if (state === "paused") return <Badge tone={reason ? "danger" : "neutral"}>Paused</Badge>;
  if (state === "needs_browser") return <Badge tone="warning">Waits for your browser</Badge>;
  if (schedule.browser_unapproved) return <Badge tone="warning">Browser not approved</Badge>;
  if (state === "retrying") return <Badge tone="warning">Trying again</Badge>;
  if (unapproved) return <Badge tone="warning">Edit not approved</Badge>;
  return last ? <Outcome status={last} /> : <Badge>Not run yet</Badge>;
}

/** With `named`, each says which workflow it runs. */
export function ScheduleList({
  schedules,
  named,
}: {
  schedules: ScheduleSummary[];
  named?: boolean;
}) {
  return (
    <ul className="card schedule-rows" aria-label="Schedules">
      {schedules.map((each) => {
        const { when, zone, values } = each.wish;
        const facts = [...(named ? [when] : []), ...Object.values(values)];
        return (
          <li key={each.id}>
            <a className="row" href={href("schedules", each.id)}>
              <span className="grow">
                <strong className="clip">{named ? each.workflow : when}</strong>
                {facts.length > 0 && <span className="muted clip">{facts.join(" · ")}</span>}
                {each.coming.length > 0 && zone && (
                  <span className="hint">
                    Next: {inZone(seconds(each.coming[0]), zone)}, {zoneWords(zone)}
                  </span>
                )}
              </span>
              <ScheduleBadge schedule={each} />
            </a>
          </li>
        );
      })}
    </ul>
  );
}
