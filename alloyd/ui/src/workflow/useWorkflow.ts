// Hooks that load a saved workflow and send its changes in order.

import { useEffect, useRef, useState } from "react";
import { post, type Query, useQuery } from "../api";
import type { WorkflowDetail } from "../api/generated/answers";
import { attempt, toast } from "../kit";
import { navigate } from "../shell/router";
import { addressIn, workflowHref } from "./address";
import type { Edit } from "./editing";

/** The workflow of that name. Once found it is followed by its id, so that it survives a rename. */
export function useWorkflow(name: string): Query<WorkflowDetail> {
  const id = useRef<string>(undefined);
  const [lost, setLost] = useState<string>();
  const query = useQuery(
    "/workflows/{name}",
    { name: lost ?? name },
    { topics: ["workflow"], keep: true },
  );
  const { data, error } = query;
  useEffect(() => {
    if (error?.status === 404) setLost(id.current);
    if (data) id.current = data.id;
    if (data && lost)
      navigate(workflowHref(data.name, addressIn(location.hash)), { replace: true });
  }, [data, error, lost]);
  return query;
}

/** Changes go one at a time, each from the version that the one before it gave. */
export function useChanges(asked: WorkflowDetail, onChanged: () => void) {
  const [answered, setAnswered] = useState(asked);
  const workflow = answered.version > asked.version ? answered : asked;
  const latest = useRef(workflow);
  const turn = useRef<Promise<unknown>>(Promise.resolve());
  useEffect(() => {
    if (workflow.version >= latest.current.version) latest.current = workflow;
  }, [workflow]);

  function showChanged(changed: WorkflowDetail) {
    latest.current = changed;
    setAnswered(changed);
    onChanged();
  }

  function enqueue(change: (now: WorkflowDetail) => Promise<WorkflowDetail | undefined>) {
    const done = turn.current.then(async () => {
      const changed = await change(latest.current);
      if (changed) showChanged(changed);
      return changed;
    });
    turn.current = done.catch(() => {});
    return done;
  }

  const edit = (edits: Edit[], base?: number) =>
    enqueue(({ id, version }) =>
      post("/workflows/{name}/edits", { name: id, edits, base: base ?? version }),
    );

  const move = (way: "undo" | "redo") =>
    attempt(
      enqueue(async (now) => {
        if (!now[way]) return undefined;
        const moved = await post(`/workflows/{name}/${way}`, { name: now.id, base: now.version });
        toast(way === "undo" ? "Undone." : "Redone.");
        return moved;
      }),
    );

  return { workflow, showChanged, edit, move, settled: () => turn.current };
}
