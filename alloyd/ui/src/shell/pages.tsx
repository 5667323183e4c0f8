// Every page, one a line. One with `nav` has a place in the navigation, and a digit for its key.

import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { RecordingPage } from "../workflow/RecordingPage";
import { WorkflowPage } from "../workflow/WorkflowPage";

type Entry = {
  path: string;
  show: (parts: Record<string, string>) => ReactNode;
  nav?: [label: string, icon: LucideIcon];
};

export const PAGES: Entry[] = [
  { path: "/workflows/:name", show: ({ name }) => <WorkflowPage name={name} /> },
  { path: "/recording", show: () => <RecordingPage /> },
];
