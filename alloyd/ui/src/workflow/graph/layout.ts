// Places the graph's nodes and edges.
// Rows and lanes, as in a commit graph. A layout that minimizes crossings moves old nodes when a
// new one comes; here a node's place depends only on those before it, so a graph grows in place.

const NODE = { width: 256, narrow: 172, height: 92 };
const GAP = { x: 24, y: 52 };
const CORNER = 10;

export type Linked = { id: string; after: readonly string[] };
export type Point = { x: number; y: number };
export type Layout = {
  places: Map<string, Point>;
  node: { width: number; height: number };
  width: number;
  height: number;
  /** How far aside an edge must go, to pass the nodes in its way. */
  detour: (from: string, to: string) => number;
};
type Cell = { row: number; lane: number };

/** Each of `nodes` comes after all that it waits for. The one called `last` is centred. */
export function layout(nodes: readonly Linked[], last: string, room: number): Layout {
  const cells = new Map<string, Cell>();
  const taken = new Set<string>();
  let rows = 0;
  let lanes = 1;
  for (const node of nodes.filter((each) => each.id !== last)) {
    const parents = node.after.flatMap((id) => cells.get(id) ?? []);
    const row = Math.max(-1, ...parents.map((each) => each.row)) + 1;
    let lane = parents.length ? Math.min(...parents.map((each) => each.lane)) : 0;
    while (taken.has(`${row},${lane}`)) lane += 1;
    taken.add(`${row},${lane}`);
    cells.set(node.id, { row, lane });
    rows = Math.max(rows, row + 1);
    lanes = Math.max(lanes, lane + 1);
  }
  if (nodes.some((each) => each.id === last)) {
    cells.set(last, { row: rows, lane: (lanes - 1) / 2 });
    rows += 1;
  }
  // Narrow nodes stay legible where full ones would have to be zoomed far out.
  const width = lanes > 1 && lanes * NODE.width > room ? NODE.narrow : NODE.width;
  const place = ({ row, lane }: Cell) => ({
    x: lane * (width + GAP.x),
    y: row * (NODE.height + GAP.y),
  });
  return {
    places: new Map([...cells].map(([id, cell]) => [id, place(cell)])),
    node: { width, height: NODE.height },
    width: lanes * (width + GAP.x) - GAP.x,
    height: Math.max(rows, 1) * (NODE.height + GAP.y) - GAP.y,
    detour(from, to) {
      const [start, end] = [cells.get(from), cells.get(to)];
      if (!start || !end) return 0;
      for (let row = start.row + 1; row < end.row; row += 1) {
        if (taken.has(`${row},${start.lane}`)) return (width + GAP.x) / 2;
      }
      return 0;
    },
  };
}

/** An edge goes down its lane, or down the gutter beside it, and across just above its end. */
export function edgePath(from: Point, to: Point, detour: number): { path: string; middle: Point } {
  const across = to.y - GAP.y / 2;
  const x = from.x + detour;
  const below = from.y + GAP.y / 2 - 8;
  const around = [
    { x: from.x, y: below },
    { x, y: below },
  ];
  const points = [from, ...(detour ? around : []), { x, y: across }, { x: to.x, y: across }, to];
  const middle =
    detour || Math.abs(x - to.x) < 1
      ? { x, y: (from.y + to.y) / 2 }
      : { x: (x + to.x) / 2, y: across };
  return { path: rounded(points), middle };
}

function rounded(points: Point[]): string {
  const parts = points.map((point, place) => {
    const [before, next] = [points[place - 1], points[place + 1]];
    if (!before || !next) return `${before ? "L" : "M"}${point.x} ${point.y}`;
    const [start, end] = [towards(point, before), towards(point, next)];
    return `L${start.x} ${start.y}Q${point.x} ${point.y} ${end.x} ${end.y}`;
  });
  return parts.join("");
}

function towards(from: Point, to: Point): Point {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const share = length && Math.min(CORNER, length / 2) / length;
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

const DIRECTIONS: Record<string, Point> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};

/** The nearest node in the direction of an arrow key. */
export function neighbour({ places }: Layout, id: string, key: string): string | undefined {
  const [from, way] = [places.get(id), DIRECTIONS[key]];
  if (!from || !way) return undefined;
  const ahead = [...places].flatMap(([other, { x, y }]) => {
    const along = (x - from.x) * way.x + (y - from.y) * way.y;
    const aside = Math.abs((x - from.x) * way.y + (y - from.y) * way.x);
    return along > 0 ? [{ other, far: along + 2 * aside }] : [];
  });
  return ahead.sort((a, b) => a.far - b.far)[0]?.other;
}
