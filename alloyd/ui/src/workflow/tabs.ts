// The tabs beside a workflow's graph, one a line. A panel takes what it needs from `useDesk`.

import { CalendarClock, History, ListChecks, Sheet, SlidersHorizontal } from "lucide-react";
import { SchedulePanel } from "../schedules/SchedulePanel";
import { BatchesPanel } from "../batches/BatchesPanel";
import { HistoryPanel } from "./history/HistoryPanel";
import { EditPanel } from "./inspector/EditPanel";
import { RunsPanel } from "./runs/RunsPanel";
import type { Tab } from "./Side";

export const TABS: Tab[] = [
  { id: "edit", label: "Edit", icon: SlidersHorizontal, Panel: EditPanel },
  { id: "runs", label: "Runs", icon: ListChecks, Panel: RunsPanel },
  { id: "batches", label: "Batches", icon: Sheet, Panel: BatchesPanel },
  { id: "history", label: "History", icon: History, Panel: HistoryPanel },
  { id: "schedule", label: "Schedule", icon: CalendarClock, Panel: SchedulePanel },
];
