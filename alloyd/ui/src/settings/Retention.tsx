// Settings: how long capture, pictures and runs are kept.

import { useState } from "react";
import { post, useQuery } from "../api";
import { attempt, Button, count, FormDialog, Select } from "../kit";
import { Section } from "./Section";

const USUAL_DAYS = [1, 7, 30, 90, 365];
const LONG_DAYS = [...USUAL_DAYS, 730, 3650];

/** A choice that forgets something at once, and so waits to be confirmed. */
type Loss = { title: string; what: string; keep: () => Promise<unknown> };

export function Retention({ days }: { days: number }) {
  const runs = useQuery("/retention/runs", {}, { topics: ["status"] }).data;
  const [loss, setLoss] = useState<Loss>();
  const choose = (loses: boolean, choice: Loss) =>
    loses ? setLoss(choice) : attempt(choice.keep(), "Saved.");

  function keepCapture(next: number) {
    choose(next < days, {
      title: `Keep only ${count(next, "day")}?`,
      what: "Older capture and pictures are forgotten at once.",
      keep: () => post("/retention", { days: next }),
    });
  }
  function keepRuns(detail_days: number, outcome_days: number) {
    if (!runs) return;
    const isShorter = detail_days < runs.detail_days || outcome_days < runs.outcome_days;
    choose(isShorter || runs.spares_old_runs, {
      title: "Forget older runs?",
      what: `Runs older than ${count(detail_days, "day")} lose their steps and tables at once. Those older than ${count(outcome_days, "day")} go, with their downloads.`,
      keep: () => post("/retention/runs", { detail_days, outcome_days }),
    });
  }

  return (
    <Section
      title="Retention"
      about="What is older is forgotten. Workflows stay, and so does all that keeps a change from being made twice."
    >
      <Days
        label="Keep capture and pictures for"
        days={days}
        usual={USUAL_DAYS}
        onChoose={keepCapture}
      />
      {runs && (
        <>
          <Days
            label="Keep the steps and tables of runs for"
            days={runs.detail_days}
            usual={LONG_DAYS}
            onChoose={(next) => keepRuns(next, Math.max(next, runs.outcome_days))}
          />
          <Days
            label="Keep outcomes, charts and downloads for"
            days={runs.outcome_days}
            usual={LONG_DAYS}
            onChoose={(next) => keepRuns(Math.min(next, runs.detail_days), next)}
          />
          {runs.spares_old_runs && (
            <div className="row wrap">
              <p className="hint grow">Runs from Alloy 0.1.0 are kept whole until you choose.</p>
              <Button onClick={() => keepRuns(runs.detail_days, runs.outcome_days)}>
                Apply to them too
              </Button>
            </div>
          )}
        </>
      )}
      {loss && (
        <FormDialog
          title={loss.title}
          action="Forget what is older"
          danger
          onSubmit={loss.keep}
          onClose={() => setLoss(undefined)}
        >
          <p>{loss.what} This cannot be undone.</p>
        </FormDialog>
      )}
    </Section>
  );
}

type DaysProps = { label: string; days: number; usual: number[]; onChoose: (days: number) => void };

function Days({ label, days, usual, onChoose }: DaysProps) {
  return (
    <Select label={label} value={days} onChange={(event) => onChoose(Number(event.target.value))}>
      {[...new Set([...usual, days])]
        .sort((a, b) => a - b)
        .map((each) => (
          <option key={each} value={each}>
            {count(each, "day")}
          </option>
        ))}
    </Select>
  );
}
