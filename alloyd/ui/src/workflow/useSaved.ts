import { useEffect, useRef, useState } from "react";
import { post, type Query, useQuery } from "../api";
import type { WorkflowDetail } from "../api/generated/answers";
import { attempt, toast } from "../kit";
import { href, navigate } from "../shell/router";
import type { Edit } from "./editing";

/** The workflow of that name. Once found it is followed by its id, so that it survives a rename. */
export function useNamed(name: string): Query<WorkflowDetail> {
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
    if (data && lost) navigate(href("workflows", data.name), { replace: true });
  }, [data, error, lost]);
  return query;
}

/** Changes go one at a time, each from the version that the one before it gave. */
export function useChanges(asked: WorkflowDetail, onChanged: () => void) {
  const [answered, setAnswered] = useState(asked);
  const flow = answered.version > asked.version ? answered : asked;
  const latest = useRef(flow);
  const turn = useRef<Promise<unknown>>(Promise.resolve());
  useEffect(() => {
    if (flow.version >= latest.current.version) latest.current = flow;
  }, [flow]);

  function took(changed: WorkflowDetail) {
    latest.current = changed;
    setAnswered(changed);
    onChanged();
  }

  function inTurn(change: (now: WorkflowDetail) => Promise<WorkflowDetail | undefined>) {
    const done = turn.current.then(async () => {
      const changed = await change(latest.current);
      if (changed) took(changed);
      return changed;
    });
    turn.current = done.catch(() => {});
    return done;
  }

  const edit = (edits: Edit[], base?: number) =>
    inTurn(({ id, version }) =>
      post("/workflows/{name}/edits", { name: id, edits, base: base ?? version }),
    );

  const move = (way: "undo" | "redo") =>
    attempt(
      inTurn(async (now) => {
        if (!now[way]) return undefined;
        const moved = await post(`/workflows/{name}/${way}`, { name: now.id, base: now.version });
        toast(way === "undo" ? "Undone." : "Redone.");
        return moved;
      }),
    );

  return { flow, took, edit, move, settled: () => turn.current };
}
