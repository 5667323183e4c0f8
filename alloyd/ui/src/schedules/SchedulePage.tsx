// The page of one schedule: its options, charts and outcomes.

import { ArrowLeft, CalendarX, Pause, Pencil, Play, StepForward, Trash2 } from "lucide-react";
import { useState } from "react";
import { post, useQuery } from "../api";
import type { DueOutcome, ScheduleDetail } from "../api/generated/answers";
import {
  attempt,
  Button,
  count,
  Empty,
  FormDialog,
  IconLink,
  Loaded,
  label,
  Menu,
  type MenuItem,
  Notice,
  Outcome,
  Page,
} from "../kit";
import { destinationWords } from "../outputs/Destination";
import { href, navigate } from "../shell/router";
import { workflowHref } from "../workflow/address";
import { Charts } from "./Chart";
import { ScheduleDialog } from "./ScheduleDialog";
import { ScheduleBadge } from "./ScheduleList";
import { inZone, seconds, soon, zoneWords } from "./times";

const BACK = <IconLink icon={ArrowLeft} href={href("schedules")} label="All schedules" />;

export function SchedulePage({ id }: { id: string }) {
  const query = useQuery("/schedules/{id}", { id }, { topics: ["status", "workflow"] });
  if (query.data) return <Opened schedule={query.data} />;
  return (
    <Page title="Schedule" lead={BACK}>
      {query.error?.status === 404 ? (
        <Empty icon={CalendarX} title="There is no such schedule">
          It was removed, or its workflow was.
        </Empty>
      ) : (
        <Loaded query={query}>{() => null}</Loaded>
      )}
    </Page>
  );
}

function Opened({ schedule }: { schedule: ScheduleDetail }) {
  const { id, workflow, wish, state, reason, unapproved, outcomes } = schedule;
  const [open, setOpen] = useState<"edit" | "approve" | "remove">();
  const close = () => setOpen(undefined);
  const zone = wish.zone ?? "UTC";
  const isPaused = !schedule.coming.length;
  const resume = () => attempt(post("/schedules/{id}/resume", { id }), "Resumed.");
  const pause = () => attempt(post("/schedules/{id}/pause", { id }), "Paused.");
  const items: MenuItem[] = [
    { label: "Edit", icon: Pencil, onSelect: () => setOpen("edit") },
    isPaused
      ? { label: "Resume", icon: StepForward, onSelect: resume }
      : { label: "Pause", icon: Pause, onSelect: pause },
    { label: "Remove", icon: Trash2, danger: true, onSelect: () => setOpen("remove") },
  ];
  const actions = (
    <>
      <Button
        icon={Play}
        busy={state === "running"}
        onClick={() => attempt(post("/schedules/{id}/run", { id }))}
      >
        Run now
      </Button>
      <Menu label="Actions for this schedule" items={items} />
    </>
  );
  return (
    <Page title={workflow} lead={BACK} actions={actions}>
      {isPaused && (
        <Notice
          tone={reason ? "danger" : "neutral"}
          action={<Button onClick={resume}>Resume</Button>}
        >
          {reason ?? "Paused. The times that pass meanwhile are not caught up."}
        </Notice>
      )}
      {state === "needs_browser" && <Notice tone="warning">{reason}</Notice>}
      {schedule.browser_unapproved && (
        <Notice tone="warning" action={<Button onClick={() => setOpen("edit")}>Review</Button>}>
          The workflow's browser has changed, and this schedule was approved for the other one.
        </Notice>
      )}
      {unapproved && (
        <Notice tone="warning" action={<Button onClick={() => setOpen("approve")}>Review</Button>}>
          Version {unapproved} would change something else. Until you approve it, this runs version{" "}
          {wish.version}.
        </Notice>
      )}
      <Facts schedule={schedule} zone={zone} />
      <Charts {...{ outcomes, zone }} />
      <h2 className="shelf">Outcomes</h2>
      {outcomes.length ? (
        <ol className="card schedule-rows" aria-label="Outcomes">
          {outcomes.map((each) => (
            <Due
              key={each.run ?? `${each.due} ${each.by_hand}`}
              outcome={each}
              {...{ workflow, zone }}
            />
          ))}
        </ol>
      ) : (
        <p className="muted">None yet. Each due time gets one, also if it is missed.</p>
      )}
      {(open === "edit" || open === "approve") && (
        <ScheduleDialog
          choices={[{ id: schedule.workflow_id, name: workflow }]}
          old={schedule}
          version={open === "edit" ? wish.version : unapproved}
          onClose={close}
        />
      )}
      {open === "remove" && (
        <FormDialog
          title="Remove this schedule?"
          action="Remove"
          danger
          onClose={close}
          onSubmit={async () => {
            await post("/schedules/{id}/remove", { id });
            navigate(href("schedules"));
          }}
        >
          <p>Its values and outcomes are destroyed. The workflow and its runs stay.</p>
        </FormDialog>
      )}
    </Page>
  );
}

function Facts({ schedule, zone }: { schedule: ScheduleDetail; zone: string }) {
  const { workflow, wish } = schedule;
  const [next] = schedule.coming.map(seconds);
  const given = Object.entries(wish.values).map(([name, value]) => `${label(name)}: ${value}`);
  const facts = {
    Next: next ? [`${inZone(next, zone)} (${soon(next)})`] : [],
    "Time zone": [zoneWords(zone)],
    With: [...given, ...(wish.ask ? [wish.ask] : [])],
    "Tells you when": [...wish.watched.map((each) => `${each} changes`), ...wish.limits],
    Files: wish.save_to ? [destinationWords(wish.save_to)] : [],
    Browser: schedule.my_browser ? ["Your own"] : [],
    "After sleep": [wish.catch_up ? "Runs the latest missed time" : "Skips missed times"],
  };
  return (
    <section className="card schedule-facts" aria-label="Terms">
      <div className="row">
        <h2 className="grow">{wish.when}</h2>
        <ScheduleBadge schedule={schedule} />
      </div>
      <dl>
        {Object.entries(facts)
          .filter(([, lines]) => lines.length)
          .map(([name, lines]) => (
            <div key={name}>
              <dt className="hint">{name}</dt>
              <dd>{lines.join("\n")}</dd>
            </div>
          ))}
        <div>
          <dt className="hint">Runs</dt>
          <dd>
            <a href={workflowHref(workflow, { version: wish.version ?? undefined })}>
              Version {wish.version}
            </a>
          </dd>
        </div>
      </dl>
    </section>
  );
}

function Due({ outcome, workflow, zone }: { outcome: DueOutcome; workflow: string; zone: string }) {
  const { due, last, times, run, tries, reason, rows } = outcome;
  const read = Object.entries(outcome.outputs).map(
    ([name, text]) => `${label(name)}: ${name in rows ? count(rows[name], "row") : text}`,
  );
  const marks = [
    inZone(due, zone) + (last && last !== due ? ` to ${inZone(last, zone)}` : ""),
    times !== 1 && `${times ?? "over 1,000"} times`,
    outcome.by_hand && "by hand",
    tries > 1 && `${tries} tries`,
  ];
  const Row = run ? "a" : "div";
  return (
    <li>
      <Row className="row" href={run ? workflowHref(workflow, { run }) : undefined}>
        <span className="grow">
          <span>{marks.filter(Boolean).join(" · ")}</span>
          <span className={reason ? "hint" : "hint clip"}>{reason || read.join(" · ")}</span>
        </span>
        <Outcome status={outcome.status} />
      </Row>
    </li>
  );
}
