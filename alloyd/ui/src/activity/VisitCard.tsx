// The card of one visit to a site, with its actions and its menu.

import { Ban, Eraser, Trash2, WandSparkles } from "lucide-react";
import { useState } from "react";
import { post, useStatus } from "../api";
import type { Visit } from "../api/generated/answers";
import { attempt, Button, clock, FormDialog, Menu, type MenuItem, Notice, toast } from "../kit";
import { href, navigate } from "../shell/router";
import { ActivityLine } from "./ActivityLine";
import { ForgetDialog } from "./ForgetDialog";

const FOLDED = 8;

export function VisitCard({ visit, onForgotten }: { visit: Visit; onForgotten: () => void }) {
  const { site, since, until, deeds } = visit;
  const { recording } = useStatus();
  const [open, setOpen] = useState<"visit" | "site">();
  const [whole, setWhole] = useState(false);
  const close = () => setOpen(undefined);
  const called = site || "A blank page";
  const exclude = () => post("/preferences/{list}/add", { list: "excluded", entry: site });
  const items: MenuItem[] = [
    {
      label: "Make a workflow of this",
      icon: WandSparkles,
      onSelect: () => navigate(href("activity", "stretch", String(deeds[0].at))),
    },
    { label: "Forget these minutes", icon: Eraser, onSelect: () => setOpen("visit") },
    {
      label: "Never capture this site",
      icon: Ban,
      disabled: !site,
      onSelect: () => attempt(exclude(), `${site} is excluded from now on.`),
    },
    {
      label: "Forget this site",
      icon: Trash2,
      danger: true,
      disabled: !site,
      onSelect: () => setOpen("site"),
    },
  ];
  async function forget() {
    await post("/activity/forget", { site, since });
    toast("Forgotten.");
    onForgotten();
  }
  return (
    <article className="card visit" aria-label={called}>
      <header className="row">
        <h3 className="clip">{called}</h3>
        <span className="grow clip muted">{deeds[0].title}</span>
        <Menu label={`Actions for ${called} at ${clock(since)}`} items={items} />
      </header>
      <ol>
        {deeds.slice(0, whole ? undefined : FOLDED).map((entry) => (
          <li key={entry.id} title={entry.url}>
            <ActivityLine entry={entry} />
          </li>
        ))}
      </ol>
      {deeds.length > FOLDED && (
        <Button variant="ghost" aria-expanded={whole} onClick={() => setWhole(!whole)}>
          {whole ? "Show less" : `Show ${deeds.length - FOLDED} more`}
        </Button>
      )}
      {open === "visit" && (
        <FormDialog
          title="Forget these minutes?"
          action="Forget"
          danger
          onSubmit={forget}
          onClose={close}
        >
          <p>
            All that was captured on {called} from {clock(since)} to {clock(until)} becomes
            unreadable. A workflow that was recorded then keeps its own copy.
          </p>
          {recording && (
            <Notice tone="warning">
              The open recording “{recording.name}” is discarded, if this touches it.
            </Notice>
          )}
          <p className="muted">This cannot be undone.</p>
        </FormDialog>
      )}
      {open === "site" && (
        <ForgetDialog
          title={`Forget ${site}?`}
          scope={{ site }}
          onClose={close}
          onDone={onForgotten}
        >
          All that was ever captured there, and on its subdomains, becomes unreadable.
        </ForgetDialog>
      )}
    </article>
  );
}
