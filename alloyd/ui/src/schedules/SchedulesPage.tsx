// The Schedules page, which lists every schedule.

import "./schedules.css";
import { CalendarClock, Plus } from "lucide-react";
import { useState } from "react";
import { useQuery } from "../api";
import { Button, Empty, LinkButton, Loaded, Page } from "../kit";
import { href } from "../shell/router";
import { ScheduleDialog } from "./ScheduleDialog";
import { ScheduleList } from "./ScheduleList";

export function SchedulesPage() {
  const schedules = useQuery("/schedules", {}, { topics: ["status", "workflow"] });
  const workflows = useQuery("/workflows", {}, { topics: ["workflow"] }).data;
  const [adding, setAdding] = useState(false);
  const choices = workflows?.filter((each) => !each.template) ?? [];
  const add = choices.length > 0 && (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      New schedule
    </Button>
  );
  const first = workflows && !add && <LinkButton href={href()}>Record a workflow first</LinkButton>;
  return (
    <Page title="Schedules" actions={add}>
      <Loaded query={schedules}>
        {(all) =>
          all.length ? (
            <ScheduleList schedules={all} named />
          ) : (
            <Empty icon={CalendarClock} title="Nothing is scheduled" action={first}>
              A schedule runs a workflow without you, and tells you if it fails or if what it reads
              changes.
            </Empty>
          )
        }
      </Loaded>
      {adding && <ScheduleDialog choices={choices} onClose={() => setAdding(false)} />}
    </Page>
  );
}
