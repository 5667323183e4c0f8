// The list of differences between two versions of a workflow.

import type { Difference } from "../api/generated/answers";
import { count } from "../kit";
import { ParameterText } from "./ParameterText";

const MAX_COUNT = 200;

export function Differences({ found }: { found: Difference[] }) {
  if (!found.length) return <p className="muted">There is no difference.</p>;
  return (
    <ul className="wf-differences" aria-label="Differences">
      {found.slice(0, MAX_COUNT).map(({ words, before, after }, place) => (
        <li key={place}>
          <h3>
            <ParameterText>{words}</ParameterText>
          </h3>
          {before !== null && <del>{before || "(empty)"}</del>}
          {after !== null && <ins>{after || "(empty)"}</ins>}
        </li>
      ))}
      {found.length > MAX_COUNT && (
        <li className="muted">And {count(found.length - MAX_COUNT, "more difference")}.</li>
      )}
    </ul>
  );
}
