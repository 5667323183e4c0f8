import type { Commit } from "../../api/generated/answers";
import { host, label, Words } from "../Words";

export function Changes({ commits }: { commits: Commit[] }) {
  return (
    <ul className="wf-list" aria-label="Changes">
      {commits.map(({ site, node, words }, place) => (
        <li key={place} className="wf-change">
          <strong>
            <Words>{node}</Words>
          </strong>{" "}
          on {host(site)}
          <p>
            <Words>{words}</Words>
          </p>
        </li>
      ))}
    </ul>
  );
}

export function Pairs({ values }: { values: Record<string, string> }) {
  if (!Object.keys(values).length) return null;
  return (
    <dl className="wf-pairs">
      {Object.entries(values).map(([name, value]) => (
        <div key={name}>
          <dt>{label(name)}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
