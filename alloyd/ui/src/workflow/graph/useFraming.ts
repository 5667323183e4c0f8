// The hook that pans and zooms the graph.

import { useReactFlow, useViewportStore } from "@xyflow/react";
import { useCallback, useEffect, useRef } from "react";
import type { Layout } from "./layout";

const MARGIN = { x: 16, top: 28, bottom: 56 };
const LEGIBLE_ZOOM = 0.7;

const glide = () => (matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 200);

/** Keeps the graph in view from its top, until the user moves it. `follow` is always kept in view. */
export function useFraming(plan: Layout, follow: string | undefined) {
  const flow = useReactFlow();
  const width = useViewportStore((store) => store.width);
  const height = useViewportStore((store) => store.height);
  const { width: nodeWidth, height: nodeHeight } = plan.node;
  const moved = useRef(false);
  const framed = useRef(false);
  const { x, y } = (follow && plan.places.get(follow)) || {};

  const show = useCallback(
    (view: { x: number; y: number; zoom: number }, at: { x?: number; y?: number }) => {
      const next = { ...view };
      if (at.x !== undefined && at.y !== undefined) {
        const [left, top] = [at.x * view.zoom, at.y * view.zoom];
        const right = width - MARGIN.x - left - nodeWidth * view.zoom;
        const bottom = height - MARGIN.top - top - nodeHeight * view.zoom;
        next.x = Math.max(MARGIN.x - left, Math.min(view.x, right));
        next.y = Math.max(MARGIN.top - top, Math.min(view.y, bottom));
      }
      flow.setViewport(next, { duration: framed.current ? glide() : 0, interpolate: "linear" });
      framed.current = true;
    },
    [flow, width, height, nodeWidth, nodeHeight],
  );

  const frame = useCallback(() => {
    const zoom = Math.max(LEGIBLE_ZOOM, Math.min(1, (width - 2 * MARGIN.x) / plan.width));
    const left = Math.max(MARGIN.x, (width - plan.width * zoom) / 2);
    show(moved.current ? flow.getViewport() : { x: left, y: MARGIN.top, zoom }, { x, y });
  }, [flow, show, width, plan.width, x, y]);

  useEffect(() => {
    if (width && height && flow.viewportInitialized) frame();
  }, [frame, width, height, flow.viewportInitialized]);

  return {
    release() {
      moved.current = true;
    },
    reveal(id: string) {
      show(flow.getViewport(), plan.places.get(id) ?? {});
    },
    zoom(factor: number) {
      moved.current = true;
      flow.zoomTo(flow.getZoom() * factor, { duration: glide() });
    },
    fit() {
      moved.current = true;
      const room = height - MARGIN.top - MARGIN.bottom;
      const zoom = Math.min(1, (width - 2 * MARGIN.x) / plan.width, room / plan.height);
      show({ x: (width - plan.width * zoom) / 2, y: MARGIN.top, zoom }, {});
    },
  };
}
