// Workflows as tools: offering one to assistants, and the list of those that are offered.

import { Trash2 } from "lucide-react";
import { useState } from "react";
import { post, useQuery } from "../api";
import type { OfferedTool } from "../api/generated/answers";
import { attempt, Button, Check, FormDialog, IconButton, Loaded } from "../kit";
import { Section as SettingsSection } from "../settings/Section";
import { usePageState } from "../workflow/pageState";
import { Changes } from "../workflow/runs/Changes";
import { Section } from "../workflow/SidePanel";

const useTools = () => useQuery("/mcp/tools", {}, { topics: ["status", "workflow"] });

function effect({ changes, approved, lapsed }: OfferedTool) {
  if (!changes) return "Only reads";
  if (approved) return "Makes its changes without asking";
  return `Needs you for its changes${lapsed ? ", since it was edited" : ""}`;
}

function ToolRow({ tool }: { tool: OfferedTool }) {
  const remove = () => attempt(post("/workflows/{name}/tool/remove", { name: tool.workflow_id }));
  return (
    <div className="row">
      <div className="grow">
        <p className="clip">{tool.name}</p>
        <p className="hint">{effect(tool)}</p>
      </div>
      <IconButton icon={Trash2} label={`Stop offering “${tool.workflow}”`} onClick={remove} />
    </div>
  );
}

export function ToolSection() {
  const { workflow } = usePageState();
  // The dialog keeps the version that it opened on, so that only what it shows is approved.
  const [shown, show] = useState<typeof workflow>();
  const tools = useTools();
  const tool = tools.data?.find((each) => each.workflow_id === workflow.id);
  return (
    <Section title="Assistants">
      <Loaded query={tools}>
        {() => (tool ? <ToolRow tool={tool} /> : <p>No assistant can run it.</p>)}
      </Loaded>
      <Button onClick={() => show(workflow)}>
        {tool ? "Choose what they may do" : "Offer it as a tool"}
      </Button>
      {shown && (
        <FormDialog
          title="Offer it to assistants"
          action="Allow"
          onClose={() => show(undefined)}
          onSubmit={(form) =>
            post("/workflows/{name}/tool", {
              name: shown.id,
              version: shown.version,
              approve_runs: form.has("approve_runs"),
            })
          }
        >
          <p>An assistant can then run it with your logins, and sees what it reads.</p>
          {shown.changing.length > 0 && (
            <>
              <Check name="approve_runs" defaultChecked={tool?.approved}>
                Let it make these changes without asking, with values of its choice
              </Check>
              <Changes commits={shown.changing} />
            </>
          )}
        </FormDialog>
      )}
    </Section>
  );
}

export function Assistants() {
  const tools = useTools();
  return (
    <SettingsSection
      title="Assistants"
      about="An assistant can run the workflows that you offer on their Edit tab, over MCP."
    >
      <Loaded query={tools}>
        {(all) =>
          all.length ? (
            all.map((each) => <ToolRow key={each.workflow_id} tool={each} />)
          ) : (
            <p className="muted">None is offered.</p>
          )
        }
      </Loaded>
      <p className="hint">
        <code>alloyd mcp config</code> prints the lines for the assistant’s configuration.
      </p>
    </SettingsSection>
  );
}
