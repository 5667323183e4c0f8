// A line chart of a number that a schedule's runs read.

import { useState } from "react";
import type { DueOutcome } from "../api/generated/answers";
import { label, Select } from "../kit";
import { inZone } from "./times";

type Props = { outcomes: DueOutcome[]; zone: string };

/** One chart at a time, so that the outcomes stay in view. */
export function Charts({ outcomes, zone }: Props) {
  const [chosen, choose] = useState<string>();
  const names = [...new Set(outcomes.flatMap((each) => Object.keys(each.numbers)))];
  const name = names.find((each) => each === chosen) ?? names[0];
  if (!name) return null;
  return (
    <>
      {names.length > 1 && (
        <Select label="Chart of" value={name} onChange={({ target }) => choose(target.value)}>
          {names.map((each) => (
            <option key={each} value={each}>
              {label(each)}
            </option>
          ))}
        </Select>
      )}
      <Chart {...{ name, outcomes, zone }} />
    </>
  );
}

/** One numeric output over time. The outcomes below it hold the same figures as text. */
function Chart({ name, outcomes, zone }: Props & { name: string }) {
  const points = outcomes
    .filter((each) => name in each.numbers)
    .map((each) => ({ ...each, value: each.numbers[name], text: each.outputs[name] }))
    .sort((one, other) => one.due - other.due);
  const byValue = [...points].sort((one, other) => one.value - other.value);
  const [first, last] = [points[0], points[points.length - 1]];
  const [low, high] = [byValue[0], byValue[points.length - 1]];
  const share = (part: number, whole: number) => (whole ? (100 * part) / whole : 50);
  const placed = points.map((each) => ({
    ...each,
    x: share(each.due - first.due, last.due - first.due),
    y: share(high.value - each.value, high.value - low.value),
  }));
  const summary = `${label(name)} went from ${first.text} to ${last.text}, between ${low.text} and ${high.text}`;
  return (
    <figure className="card schedule-chart">
      <figcaption>
        <span className="muted">{label(name)}</span>
        <strong>{last.text}</strong>
      </figcaption>
      <div className="scale hint" aria-hidden>
        <span>{high.value.toLocaleString()}</span>
        {low.value !== high.value && <span>{low.value.toLocaleString()}</span>}
      </div>
      <svg role="img" aria-label={summary}>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden>
          <path className="grid" d="M0 0H100M0 50H100M0 100H100" />
          <polyline points={placed.map(({ x, y }) => `${x},${y}`).join(" ")} />
        </svg>
        {placed.map(({ x, y, due, text, run }) => (
          <circle key={run} cx={`${x}%`} cy={`${y}%`} r={3}>
            <title>{`${inZone(due, zone)}: ${text}`}</title>
          </circle>
        ))}
      </svg>
      <div className="span hint" aria-hidden>
        <span>{inZone(first.due, zone)}</span>
        {last.due !== first.due && <span>{inZone(last.due, zone)}</span>}
      </div>
    </figure>
  );
}
