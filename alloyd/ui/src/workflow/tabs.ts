// The tabs beside a workflow's graph, one a line. A panel takes what it needs from `usePageState`.

import { BatchesPanel } from "../batches/BatchesPanel";
import { SchedulePanel } from "../schedules/SchedulePanel";
import { HistoryPanel } from "./history/HistoryPanel";
import { EditPanel } from "./inspector/EditPanel";
import { RunsPanel } from "./runs/RunsPanel";
import type { Tab } from "./SidePanel";

export const TABS: Tab[] = [
  { id: "edit", label: "Edit", Panel: EditPanel },
  { id: "runs", label: "Runs", Panel: RunsPanel },
  { id: "batches", label: "Batches", Panel: BatchesPanel },
  { id: "history", label: "History", Panel: HistoryPanel },
  { id: "schedule", label: "Schedule", Panel: SchedulePanel },
];
