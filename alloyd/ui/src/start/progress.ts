// Which steps of the guide are done, and whether it was dismissed.

import { useState } from "react";
import { useQuery, useStatus } from "../api";

const DISMISSED = "alloy.guide-dismissed";

/** How far the user has come, read from what exists. Null until that is known. */
export function useProgress() {
  const { extension_connected } = useStatus();
  const workflows = useQuery("/workflows", {}, { topics: ["workflow"] }).data;
  const runs = useQuery("/runs", {}, { topics: ["status", "workflow"] }).data;
  if (!workflows || !runs) return null;
  const latest = workflows
    .filter((each) => !each.template)
    .sort((a, b) => b.changed - a.changed)[0];
  const good = runs.filter((run) => run.status === "succeeded");
  const changed = good.some((one) =>
    good.some(
      (other) =>
        one.workflow_id === other.workflow_id &&
        (one.ask !== other.ask || JSON.stringify(one.values) !== JSON.stringify(other.values)),
    ),
  );
  return { latest, done: [extension_connected, !!latest, good.length > 0, changed] };
}

export function useDismissed() {
  const [dismissed, setDismissed] = useState(DISMISSED in localStorage);
  const dismiss = () => {
    localStorage.setItem(DISMISSED, "yes");
    setDismissed(true);
  };
  return [dismissed, dismiss] as const;
}
