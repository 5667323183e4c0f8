// The Schedule tab of a workflow.

import { CalendarClock, Plus } from "lucide-react";
import { useState } from "react";
import { useQuery } from "../api";
import { Button, Empty, Loaded } from "../kit";
import { usePageState } from "../workflow/pageState";
import { Section } from "../workflow/SidePanel";
import { ScheduleDialog } from "./ScheduleDialog";
import { ScheduleList } from "./ScheduleList";

export function SchedulePanel() {
  const { workflow } = usePageState();
  const schedules = useQuery(
    "/schedules",
    { name: workflow.id },
    { topics: ["status", "workflow"] },
  );
  const [adding, setAdding] = useState(false);
  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      New schedule
    </Button>
  );
  return (
    <>
      <Loaded query={schedules}>
        {(all) =>
          all.length ? (
            <Section>
              <ScheduleList schedules={all} />
              {add}
            </Section>
          ) : (
            <Empty icon={CalendarClock} title="Not scheduled" action={add}>
              Run it every weekday, or on the first Monday of the month.
            </Empty>
          )
        }
      </Loaded>
      {adding && <ScheduleDialog choices={[workflow]} onClose={() => setAdding(false)} />}
    </>
  );
}
