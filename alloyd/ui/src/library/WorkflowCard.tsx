// One workflow's card in the library, with its menu.

import { Copy, Download, Globe, LayoutTemplate, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { ForgetDialog } from "../activity/ForgetDialog";
import { post } from "../api";
import type { LibraryEntry } from "../api/generated/answers";
import {
  ago,
  attempt,
  Badge,
  Button,
  FormDialog,
  hostOf,
  Menu,
  type MenuItem,
  moment,
  Outcome,
  TextField,
} from "../kit";
import { NextRun } from "../schedules/NextRun";
import { href, navigate } from "../shell/router";
import { exportFile } from "../workflow/runs/files";

export function WorkflowCard({ card }: { card: LibraryEntry }) {
  const { id, name, template, last_run: run } = card;
  const [open, setOpen] = useState<"rename" | "delete">();
  const close = () => setOpen(undefined);
  const copy = (template: boolean) => post("/workflows/{name}/duplicate", { name: id, template });
  const start = async () => navigate(href("workflows", (await copy(false)).name));

  const items: MenuItem[] = [
    { label: "Rename", icon: Pencil, onSelect: () => setOpen("rename") },
    { label: "Duplicate", icon: Copy, onSelect: () => attempt(copy(template), "Duplicated.") },
    {
      label: "Save as a template",
      icon: LayoutTemplate,
      disabled: template,
      onSelect: () => attempt(copy(true), "Saved as a template."),
    },
    {
      label: "Export",
      icon: Download,
      onSelect: () => attempt(exportFile(id), "Exported, with its values but without secrets."),
    },
    { label: "Delete", icon: Trash2, danger: true, onSelect: () => setOpen("delete") },
  ];
  return (
    <li className="card workflow-card">
      <div className="row">
        <h2 className="grow clip">
          <a href={href("workflows", name)} title={name}>
            {name}
          </a>
        </h2>
        <Menu label={`Actions for ${name}`} items={items} />
      </div>
      <p className="tasks muted">{card.tasks.join(" → ") || "No tasks yet"}</p>
      <p className="row hint">
        <Globe aria-hidden />
        <span className="grow clip">{card.sites.map(hostOf).join(", ") || "No site"}</span>
        {card.commits && <Badge>Makes changes</Badge>}
      </p>
      <div className="row hint standing">
        {template ? (
          <Button onClick={() => attempt(start())}>Use this template</Button>
        ) : run ? (
          <>
            <Outcome status={run.status} rehearsal={run.rehearsal} />
            <span title={moment(run.started)}>{ago(run.started)}</span>
          </>
        ) : (
          <span>{card.imported ? "Imported, not run yet" : "Not run yet"}</span>
        )}
        <NextRun workflow={id} />
      </div>
      {open === "rename" && (
        <FormDialog
          title="Rename"
          action="Rename"
          onClose={close}
          onSubmit={(form) =>
            post("/workflows/{name}/rename", { name: id, to: String(form.get("to")) })
          }
        >
          <TextField label="Name" name="to" defaultValue={name} required />
        </FormDialog>
      )}
      {open === "delete" && (
        <ForgetDialog
          title={`Delete “${name}”?`}
          action="Delete"
          scope={{ workflow: id }}
          onClose={close}
        >
          Its history, its secrets and the capture that it came from are destroyed with it.
        </ForgetDialog>
      )}
    </li>
  );
}
