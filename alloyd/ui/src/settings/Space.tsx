// Settings: how much space Alloy uses, and for what.

import "./space.css";
import { useQuery } from "../api";
import { Loaded } from "../kit";
import { Section } from "./Section";

const PARTS = [
  ["pictures", "Pictures of runs"],
  ["runs", "Runs"],
  ["capture", "Capture"],
  ["workflows", "Workflows"],
  ["downloads", "Downloads"],
  ["other", "Keys, indexes and other files"],
] as const;
const UNITS = [
  ["GB", 1e9],
  ["MB", 1e6],
] as const;

function size(bytes: number) {
  const unit = UNITS.find(([, each]) => bytes >= each);
  return unit ? `${(bytes / unit[1]).toFixed(1)} ${unit[0]}` : `${Math.ceil(bytes / 1e3)} KB`;
}

export function Space() {
  const space = useQuery("/space", {}, { topics: ["status"] });
  return (
    <Section title="Space" about="What Alloy keeps on this disk. Forgetting gives the space back.">
      <Loaded query={space}>
        {(used) => (
          <dl className="space">
            {PARTS.map(([part, name]) => (
              <div key={part}>
                <dt>{name}</dt>
                <dd>
                  <span className="space-bar" aria-hidden>
                    <span style={{ width: `${(100 * used[part]) / used.total}%` }} />
                  </span>
                  {size(used[part])}
                </dd>
              </div>
            ))}
            <div className="space-total">
              <dt>In all</dt>
              <dd>{size(used.total)}</dd>
            </div>
          </dl>
        )}
      </Loaded>
    </Section>
  );
}
