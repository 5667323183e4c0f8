// The workflow's graph, drawn with React Flow, with its toolbar and keys.

import "@xyflow/react/base.css";
import "./graph.css";
import {
  Background,
  MarkerType,
  Position,
  ReactFlow,
  ReactFlowProvider,
  useViewportStore,
} from "@xyflow/react";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from "react";
import { attempt, IconButton, toast, useKey } from "../../kit";
import { type Edit, SUMMARY, useEditing } from "../editing";
import type { Card } from "./cards";
import { Link, type LinkType } from "./Link";
import { type Layout, layout, neighbour } from "./layout";
import { TaskNode, type TaskNodeType } from "./TaskNode";
import { useFraming } from "./useFraming";
import { useStableItems } from "./useStableItems";

type Props = {
  cards: Card[];
  readOnly?: boolean;
  /** The node to keep in view while none is selected. */
  follow?: string;
  /** Further buttons of the toolbar. */
  tools?: ReactNode;
  children?: ReactNode;
};

const NODE_TYPES = { task: TaskNode };
const EDGE_TYPES = { link: Link };
const ARROW = { type: MarkerType.ArrowClosed, width: 14, height: 14 };
const MANY = 40;

export function Canvas(props: Props) {
  return (
    <ReactFlowProvider>
      <Graph {...props} />
    </ReactFlowProvider>
  );
}

function Graph({ cards, readOnly, follow, tools, children }: Props) {
  const { edit, selected, select } = useEditing();
  const [picked, pick] = useState<string>();
  const room = useViewportStore((store) => store.width);
  const plan = useMemo(() => layout(cards, SUMMARY, room), [cards, room]);
  const framing = useFraming(plan, selected ?? follow);
  const nodes = useStableItems(
    useMemo(() => nodesOf(cards, plan, selected), [cards, plan, selected]),
  );
  const edges = useStableItems(useMemo(() => edgesOf(cards, plan, picked), [cards, plan, picked]));
  const frame = useRef<HTMLElement>(null);
  const change = (...edits: Edit[]) => attempt(edit(edits));

  async function remove() {
    const edge = edges.find((each) => each.selected);
    const card = cards.find((each) => each.id === (focused(document.activeElement) ?? selected));
    if (readOnly || document.activeElement?.closest(".wf-side")) return;
    if (edge) await change({ op: "disconnect", source: edge.source, target: edge.target });
    else if (card && (await change({ op: "delete_node", node: card.id }))) {
      focus(card.after[0] ?? cards.find((each) => each !== card)?.id);
      toast(`Deleted “${card.name}”.`);
    }
  }
  useKey("Delete", remove);
  useKey("Backspace", remove);
  useKey("f", framing.fit);

  function walk(event: KeyboardEvent) {
    const next = neighbour(plan, focused(event.target) ?? "", event.key);
    if (!next) return;
    event.preventDefault();
    focus(next);
  }

  function focus(id = "") {
    const button = frame.current?.querySelector<HTMLElement>(`[data-node="${CSS.escape(id)}"]`);
    button?.focus({ preventScroll: true });
  }

  return (
    <section
      ref={frame}
      className="wf-canvas"
      aria-label="Graph"
      data-few={cards.length < MANY}
      onKeyDown={walk}
      onFocus={({ target }) => {
        const id = focused(target);
        if (id && target.matches(":focus-visible")) framing.reveal(id);
      }}
    >
      <ReactFlow<TaskNodeType, LinkType>
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        nodesConnectable={!readOnly}
        edgesReconnectable={!readOnly}
        deleteKeyCode={null}
        selectionKeyCode={null}
        panActivationKeyCode={null}
        zoomOnDoubleClick={false}
        panOnScroll
        minZoom={0.05}
        maxZoom={1.6}
        connectionRadius={48}
        reconnectRadius={8}
        defaultMarkerColor={null}
        onMove={(event) => event && framing.release()}
        onNodeClick={(_, node) => {
          pick(undefined);
          select(node.id);
        }}
        onEdgeClick={(_, edge) => pick(readOnly ? undefined : edge.id)}
        onPaneClick={() => {
          pick(undefined);
          select(undefined);
        }}
        onConnect={({ source, target }) => change({ op: "connect", source, target })}
        onReconnect={(old, { source, target }) => {
          if (old.source === source && old.target === target) return;
          const cut = { op: "disconnect", source: old.source, target: old.target } as const;
          change(cut, { op: "connect", source, target });
        }}
      >
        <Background gap={20} size={1.2} />
      </ReactFlow>
      {children}
      <div className="wf-tools card">
        {tools}
        <IconButton icon={ZoomOut} label="Zoom out" onClick={() => framing.zoom(0.8)} />
        <IconButton icon={ZoomIn} label="Zoom in" onClick={() => framing.zoom(1.25)} />
        <IconButton icon={Maximize} label="Fit to view (F)" onClick={framing.fit} />
      </div>
    </section>
  );
}

const focused = (target: EventTarget | null) => (target as HTMLElement | null)?.dataset?.node;

function nodesOf(cards: Card[], plan: Layout, selected?: string): TaskNodeType[] {
  // Given here, so that edges are drawn at once and not after the nodes have been measured.
  const dot = { x: plan.node.width / 2 - 5, width: 10, height: 10 };
  const handles = [
    { ...dot, type: "target" as const, position: Position.Top, y: -5 },
    { ...dot, type: "source" as const, position: Position.Bottom, y: plan.node.height - 5 },
  ];
  return cards.map((card) => ({
    id: card.id,
    type: "task",
    data: card,
    position: plan.places.get(card.id) ?? { x: 0, y: 0 },
    selected: card.id === selected,
    handles,
    measured: plan.node,
    ...plan.node,
  }));
}

function edgesOf(cards: Card[], plan: Layout, picked?: string): LinkType[] {
  const edges: LinkType[] = cards.flatMap(({ id: target, after, status }) =>
    after.map((source) => ({
      id: `${source} ${target}`,
      type: "link",
      source,
      target,
      data: { detour: plan.detour(source, target) },
      selected: picked === `${source} ${target}`,
      animated: status === "running",
      markerEnd: ARROW,
    })),
  );
  // A straight edge lies on top, since a bent one can be clicked where it bends away.
  const aside = ({ source, target }: LinkType) =>
    Math.abs((plan.places.get(source)?.x ?? 0) - (plan.places.get(target)?.x ?? 0));
  return edges.sort((a, b) => aside(b) - aside(a));
}
