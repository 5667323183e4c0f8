// The Batches tab of a workflow.

import "./batches.css";
import { Sheet } from "lucide-react";
import { useState } from "react";
import { useQuery } from "../api";
import { ago, Button, Empty, Loaded, moment } from "../kit";
import { usePageState } from "../workflow/pageState";
import { Section } from "../workflow/SidePanel";
import { BatchBadge, counts } from "./BatchBadge";
import { BatchView } from "./BatchView";
import { SheetDialog } from "./SheetDialog";

export function BatchesPanel() {
  const { workflow, batchId, showBatch } = usePageState();
  const [asking, setAsking] = useState(false);
  const batches = useQuery("/batches", batchId ? null : { name: workflow.id }, { topics: ["run"] });
  if (batchId) return <BatchView key={batchId} id={batchId} onBack={() => showBatch(undefined)} />;
  const begin = (
    <Button icon={Sheet} onClick={() => setAsking(true)}>
      Run a sheet
    </Button>
  );
  return (
    <>
      <Loaded query={batches}>
        {(all) =>
          all.length ? (
            <>
              <Section>{begin}</Section>
              <ol className="wf-entries" aria-label="Batches">
                {all.map((batch) => (
                  <li key={batch.id}>
                    <button type="button" className="wf-entry" onClick={() => showBatch(batch.id)}>
                      <span className="grow">
                        <span className="clip">{batch.sheet}</span>
                        <span className="hint" title={moment(batch.started)}>
                          {counts(batch)} · {ago(batch.started)}
                        </span>
                      </span>
                      <BatchBadge batch={batch} />
                    </button>
                  </li>
                ))}
              </ol>
            </>
          ) : (
            <Empty icon={Sheet} title="No batches yet" action={begin}>
              Run this workflow once for each row of a CSV or Excel sheet.
            </Empty>
          )
        }
      </Loaded>
      {asking && <SheetDialog onStarted={showBatch} onClose={() => setAsking(false)} />}
    </>
  );
}
