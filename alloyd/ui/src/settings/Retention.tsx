// Settings: how long capture and pictures are kept.

import { useState } from "react";
import { post } from "../api";
import { attempt, count, FormDialog, Select } from "../kit";
import { Section } from "./Section";

const USUAL_DAYS = [1, 7, 30, 90, 365];

export function Retention({ days }: { days: number }) {
  const [shorter, setShorter] = useState<number>();
  const keep = (days: number) => post("/retention", { days });
  const choose = (next: number) => (next < days ? setShorter(next) : attempt(keep(next), "Saved."));
  return (
    <Section
      title="Retention"
      about="Older capture and pictures of runs are forgotten. Workflows stay."
    >
      <Select
        label="Keep for"
        value={days}
        onChange={(event) => choose(Number(event.target.value))}
      >
        {[...new Set([...USUAL_DAYS, days])]
          .sort((a, b) => a - b)
          .map((each) => (
            <option key={each} value={each}>
              {count(each, "day")}
            </option>
          ))}
      </Select>
      {shorter && (
        <FormDialog
          title={`Keep only ${count(shorter, "day")}?`}
          action="Forget what is older"
          danger
          onSubmit={() => keep(shorter)}
          onClose={() => setShorter(undefined)}
        >
          <p>Older capture and pictures are forgotten at once. This cannot be undone.</p>
        </FormDialog>
      )}
    </Section>
  );
}
