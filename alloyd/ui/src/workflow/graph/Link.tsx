// An edge of the graph, with the button that removes it.

import { BaseEdge, type Edge, EdgeLabelRenderer, type EdgeProps } from "@xyflow/react";
import { Unlink } from "lucide-react";
import { attempt, IconButton } from "../../kit";
import { useEditing } from "../editing";
import { edgePath } from "./layout";

export type LinkType = Edge<{ detour: number }, "link">;

export function Link(props: EdgeProps<LinkType>) {
  const from = { x: props.sourceX, y: props.sourceY };
  const to = { x: props.targetX, y: props.targetY };
  const { path, middle } = edgePath(from, to, props.data?.detour ?? 0);
  return (
    <>
      <BaseEdge path={path} markerEnd={props.markerEnd} />
      {props.selected && (
        <EdgeLabelRenderer>
          <div className="wf-cut nopan" style={{ left: middle.x, top: middle.y }}>
            <Cut source={props.source} target={props.target} />
          </div>
        </EdgeLabelRenderer>
      )}
    </>
  );
}

function Cut(ends: { source: string; target: string }) {
  const { edit } = useEditing();
  return (
    <IconButton
      variant="secondary"
      icon={Unlink}
      label="Remove this connection"
      onClick={() => attempt(edit([{ op: "disconnect", ...ends }]))}
    />
  );
}
