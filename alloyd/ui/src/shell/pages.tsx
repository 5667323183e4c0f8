// Every page, one a line. One with `nav` has a place in the navigation, and a digit for its key.

import { CalendarClock, History, type LucideIcon, Settings, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import { ActivityPage } from "../activity/ActivityPage";
import { StretchPage } from "../activity/StretchPage";
import { LibraryPage } from "../library/LibraryPage";
import { SchedulePage } from "../schedules/SchedulePage";
import { SchedulesPage } from "../schedules/SchedulesPage";
import { SettingsPage } from "../settings/SettingsPage";
import { StartPage } from "../start/Guide";
import { RecordingPage } from "../workflow/RecordingPage";
import { WorkflowPage } from "../workflow/WorkflowPage";
import { AttentionPage } from "./Attention";

type Entry = {
  path: string;
  show: (parts: Record<string, string>) => ReactNode;
  nav?: [label: string, icon: LucideIcon];
};

export const PAGES: Entry[] = [
  { path: "/", show: () => <LibraryPage />, nav: ["Workflows", Workflow] },
  { path: "/activity", show: () => <ActivityPage />, nav: ["Activity", History] },
  { path: "/activity/stretch", show: () => <StretchPage /> },
  { path: "/activity/stretch/:at", show: ({ at }) => <StretchPage at={Number(at) || undefined} /> },
  { path: "/schedules", show: () => <SchedulesPage />, nav: ["Schedules", CalendarClock] },
  { path: "/schedules/:id", show: ({ id }) => <SchedulePage key={id} id={id} /> },
  { path: "/settings", show: () => <SettingsPage />, nav: ["Settings", Settings] },
  { path: "/attention", show: () => <AttentionPage /> },
  { path: "/start", show: () => <StartPage /> },
  { path: "/workflows/:name", show: ({ name }) => <WorkflowPage name={name} /> },
  { path: "/recording", show: () => <RecordingPage /> },
];
