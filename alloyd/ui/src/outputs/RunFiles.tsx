// A run's files: where they were saved, and its tables in each format.

import { Download } from "lucide-react";
import { get } from "../api";
import type { RunDetail } from "../api/generated/answers";
import { attempt, Button } from "../kit";
import { usePageState } from "../workflow/pageState";
import { download } from "../workflow/runs/files";
import { Section } from "../workflow/SidePanel";

const FORMATS = ["xlsx", "csv", "json"] as const;
const NAMES = { xlsx: "Excel", csv: "CSV", json: "JSON" };

export function RunFiles({ run }: { run: RunDetail }) {
  const { workflow } = usePageState();
  const tables = workflow.nodes.flatMap(({ loop }) =>
    loop && loop.table in run.outputs ? [loop.table] : [],
  );
  async function save(output: string, format: (typeof FORMATS)[number]) {
    const whole = await get("/runs/{id}/table", { id: run.id, output, format });
    await download(`${run.workflow}.${format}`, [whole]);
  }
  return (
    <>
      {tables.map((output) => (
        <Section key={output} title={`Save the ${output.replace("_", " ")}`}>
          <div className="row wrap">
            {FORMATS.map((format) => (
              <Button key={format} icon={Download} onClick={() => attempt(save(output, format))}>
                {NAMES[format]}
              </Button>
            ))}
          </div>
        </Section>
      ))}
      {run.files.length > 0 && (
        <Section title="Saved">
          <p className="wf-result">{run.files.join("\n")}</p>
        </Section>
      )}
    </>
  );
}
