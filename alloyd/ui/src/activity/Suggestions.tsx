// Cards for the routines found in capture, to accept or dismiss.

import { CalendarClock, Globe } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { post, useQuery, useStatus } from "../api";
import type { Suggestion, WorkflowDetail } from "../api/generated/answers";
import { Button, Check, count, FormDialog, hostOf, Notice, TextField, toast } from "../kit";
import { ScheduleDialog } from "../schedules/ScheduleDialog";
import { href, navigate } from "../shell/router";
import { Outline } from "./Outline";

const FOLDED = 3;

type Open =
  | { to: "accept" | "dismiss"; found: Suggestion }
  | { to: "schedule"; workflow: WorkflowDetail; when: string };

/** The routines found in capture. With none, it takes no room. */
export function Suggestions() {
  const { suggestions } = useStatus();
  const { data = [], error, reload } = useQuery("/suggestions", {}, { topics: [] });
  const [open, setOpen] = useState<Open>();
  const [whole, setWhole] = useState(false);
  const counted = useRef(suggestions);
  useEffect(() => {
    if (counted.current !== suggestions) reload();
    counted.current = suggestions;
  }, [suggestions, reload]);
  // Accepting may have opened the next dialog already.
  const close = () => setOpen((now) => (now === open ? undefined : now));

  async function accept({ id, schedule }: Suggestion, form: FormData) {
    const workflow = await post("/suggestions/{id}/accept", { id, name: String(form.get("name")) });
    if (schedule && form.has("schedule")) setOpen({ to: "schedule", workflow, when: schedule });
    else navigate(href("workflows", workflow.name));
  }
  async function dismiss({ id }: Suggestion) {
    await post("/suggestions/{id}/dismiss", { id });
    toast("It will not be suggested again.");
    reload();
  }
  function leave(workflow: WorkflowDetail) {
    // A schedule that was saved has gone on to its own page.
    if (location.hash === href("activity")) navigate(href("workflows", workflow.name));
  }

  return (
    <>
      {error && <Notice tone="warning">Routines could not be looked for. {error.message}</Notice>}
      {data.length > 0 && (
        <>
          <h2 className="shelf">You do these often</h2>
          <ul className="cards" aria-label="Suggestions">
            {data.slice(0, whole ? undefined : FOLDED).map((found) => (
              <Card key={found.id} found={found} ask={(to) => setOpen({ to, found })} />
            ))}
          </ul>
          {data.length > FOLDED && (
            <Button variant="ghost" aria-expanded={whole} onClick={() => setWhole(!whole)}>
              {whole ? "Show fewer" : `Show ${count(data.length - FOLDED, "more suggestion")}`}
            </Button>
          )}
        </>
      )}
      {open?.to === "accept" && (
        <FormDialog
          title="Make a workflow of this routine"
          action="Make the workflow"
          wide
          onSubmit={(form) => accept(open.found, form)}
          onClose={close}
        >
          <TextField
            label="Name"
            name="name"
            defaultValue={open.found.name}
            hint={`${open.found.summary}.`}
            required
          />
          {open.found.schedule && (
            <Check name="schedule">Then set it to run {open.found.schedule}</Check>
          )}
          <Outline workflow={open.found.preview} />
        </FormDialog>
      )}
      {open?.to === "dismiss" && (
        <FormDialog
          title="Dismiss this routine?"
          action="Dismiss for good"
          onSubmit={() => dismiss(open.found)}
          onClose={close}
        >
          <p>“{open.found.name}” is never suggested again. You can still record it.</p>
        </FormDialog>
      )}
      {open?.to === "schedule" && (
        <ScheduleDialog
          choices={[open.workflow]}
          when={open.when}
          onClose={() => leave(open.workflow)}
        />
      )}
    </>
  );
}

function Card({ found, ask }: { found: Suggestion; ask: (to: "accept" | "dismiss") => void }) {
  return (
    <li className="card suggestion">
      <h3 className="clip" title={found.name}>
        {found.name}
      </h3>
      <p className="muted">{found.summary}.</p>
      <p className="row hint">
        <Globe aria-hidden />
        <span className="grow clip">{found.sites.map(hostOf).join(", ")}</span>
      </p>
      {found.schedule && (
        <p className="row hint">
          <CalendarClock aria-hidden />
          <span className="grow">It could run {found.schedule}</span>
        </p>
      )}
      <footer className="row">
        <Button onClick={() => ask("accept")}>Preview</Button>
        <Button variant="ghost" onClick={() => ask("dismiss")}>
          Dismiss
        </Button>
      </footer>
    </li>
  );
}
