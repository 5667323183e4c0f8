// Two lists for approvals: the changes that a run makes, and named values.

import type { ReactNode } from "react";
import type { Commit } from "../../api/generated/answers";
import { hostOf, label } from "../../kit";
import { ParameterText } from "../ParameterText";

export function Changes({ commits }: { commits: Commit[] }) {
  return (
    <ul className="wf-list" aria-label="Changes">
      {commits.map(({ site, node, words }, place) => (
        <li key={place} className="wf-change">
          <strong>
            <ParameterText>{node}</ParameterText>
          </strong>{" "}
          on {hostOf(site)}
          <p>
            <ParameterText>{words}</ParameterText>
          </p>
        </li>
      ))}
    </ul>
  );
}

type PairsProps = { values: Record<string, string>; show?: (value: string) => ReactNode };

export function Pairs({ values, show = String }: PairsProps) {
  if (!Object.keys(values).length) return null;
  return (
    <dl className="wf-pairs">
      {Object.entries(values).map(([name, value]) => (
        <div key={name}>
          <dt>{label(name)}</dt>
          <dd>{show(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
