// The Runs tab of a workflow.

import { ListChecks, Play } from "lucide-react";
import { ago, Button, Empty, Loaded, label, moment, outcomeWords } from "../../kit";
import { usePageState } from "../pageState";
import { StatusMark } from "../StatusMark";
import { withFileNames } from "./files";
import { RunView } from "./RunView";

export function RunsPanel() {
  const { workflow, runs, runId, showRun, askToRun } = usePageState();
  if (runId) return <RunView key={runId} />;
  const first = (
    <Button icon={Play} onClick={() => askToRun()}>
      Run it now
    </Button>
  );
  return (
    <Loaded query={runs}>
      {(all) =>
        all.length ? (
          <ol className="wf-entries" aria-label="Runs">
            {all.map(
              ({ id, status, started, version, values, question, rehearsal, resumed_by }) => (
                <li key={id}>
                  <button type="button" className="wf-entry" onClick={() => showRun(id)}>
                    <StatusMark status={resumed_by ? "resumed" : question ? "needs_you" : status} />
                    <span className="grow">
                      <span className="clip">
                        {Object.values(withFileNames(values, workflow.parameters)).join(" · ") ||
                          label(status)}
                      </span>
                      <span className="hint" title={moment(started)}>
                        {resumed_by
                          ? "Stopped, then resumed"
                          : outcomeWords({
                              status: question ? "waits_for_you" : status,
                              rehearsal,
                            })}{" "}
                        · {ago(started)}
                      </span>
                    </span>
                    <span className="hint">v{version}</span>
                  </button>
                </li>
              ),
            )}
          </ol>
        ) : (
          <Empty icon={ListChecks} title="No runs yet" action={first}>
            Each run is kept here, with its results and a picture of every step.
          </Empty>
        )
      }
    </Loaded>
  );
}
