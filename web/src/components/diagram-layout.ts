import type { Cause, Standing } from "pelscope";

export type Point = readonly [x: number, y: number];

/** The drawing's own units. It is stretched sideways to fit, and its text is not. */
export const WIDTH = 440;
export const HEIGHT = 152;
const HALF_HEIGHT = 12;
const GAP = 2;

export interface Node {
  at: Point;
  width: number;
}

export const NODES: Partial<Record<Standing, Node>> = {
  unread: { at: [38, 76], width: 76 },
  pending: { at: [205, 76], width: 174 },
  acknowledged: { at: [386, 76], width: 108 },
  noAck: { at: [54, 12], width: 108 },
  released: { at: [205, 12], width: 174 },
  dangling: { at: [205, 140], width: 174 },
  dropped: { at: [386, 140], width: 108 },
};

export interface Edge {
  from: Standing;
  to: Standing;
  /** What usually takes an entry this way. */
  cause: Cause | "spared";
  path: string;
  /** Where the label starts, is centred or ends. */
  at: Point;
  align?: "start" | "end";
  /** The label's second line. */
  detail?: string;
}

const edge = (
  [from, to]: [Standing, Standing],
  cause: Edge["cause"],
  path: string,
  at: Point,
  rest: Pick<Edge, "align" | "detail"> = {},
): Edge => ({ from, to, cause, path, at, ...rest });

/** The ways that every server has. */
export const CLASSIC_EDGES = [
  edge(["unread", "pending"], "delivered", "M78 76H115", [96, 66]),
  edge(["unread", "noAck"], "noAck", "M24 62V27", [29, 44], { align: "start" }),
  edge(["pending", "acknowledged"], "acknowledged", "M294 76H329", [311, 66]),
  edge(["pending", "dangling"], "dangled", "M246 90V125", [241, 108], { align: "end" }),
  edge(["dangling", "dropped"], "droppedByClaim", "M294 140H329", [311, 130]),
];

/** XNACK's modes, each with what it does to the delivery count, and the way back. */
export const releaseEdges = (max: string): Edge[] => [
  edge(["pending", "released"], "silent", "M158 62V27", [153, 44], { align: "end", detail: "−1" }),
  edge(["pending", "released"], "fail", "M200 62V27", [195, 44], { align: "end", detail: "±0" }),
  edge(["pending", "released"], "fatal", "M252 62V27", [247, 44], { align: "end", detail: max }),
  edge(["released", "pending"], "claimed", "M276 26V61", [281, 44], { align: "start" }),
];

/** The loop of an entry that stays pending. */
const STAYS = "M152 90C156 122 122 122 126 91";

/** What DELREF and ACKED do in a group that has not finished the entry. */
export const policyEdges = (stays: string): Edge[] => [
  edge(["pending", "dropped"], "droppedByDelref", "M284 90 346 125", [328, 103], {
    align: "start",
  }),
  edge(["pending", "pending"], "spared", STAYS, [121, 108], { align: "end", detail: stays }),
];

/** Where a line from a node's centre towards a point leaves the node. */
function rim({ at: [x, y], width }: Node, [towardX, towardY]: Point): Point {
  const [dx, dy] = [towardX - x, towardY - y];
  const part = Math.min((width / 2 + GAP) / Math.abs(dx), (HALF_HEIGHT + GAP) / Math.abs(dy));
  return [x + dx * part, y + dy * part];
}

/** A way that is drawn only when a step takes it, if both its ends are drawn. */
export function rareEdge(from: Standing, to: Standing, cause: Cause): Edge | undefined {
  const [start, end] = [NODES[from], NODES[to]];
  if (!start || !end) return undefined;
  const [[x1, y1], [x2, y2]] = [start.at, end.at];
  if (from === "pending" && to === from)
    return edge([from, to], cause, STAYS, [121, 108], { align: "end" });
  if (from === to) {
    const x = x1 + start.width / 2 + GAP;
    const loop = `M${x} ${y1 - 8}c26 -6 26 22 1 16`;
    return edge([from, to], cause, loop, [x + 23, y1], { align: "start" });
  }
  // It bows to clear a node that lies straight between.
  const [dx, dy] = [x2 - x1, y2 - y1];
  const bow = !dx && Math.abs(dy) > 100 ? 230 : !dy && Math.abs(dx) > 200 ? 70 : 24;
  const lean = bow / Math.hypot(dx, dy);
  const control: Point = [x1 + dx / 2 + dy * lean, y1 + dy / 2 - dx * lean];
  const [a, b] = [rim(start, control), rim(end, control)];
  const middle = (axis: 0 | 1) => (a[axis] + 2 * control[axis] + b[axis]) / 4;
  return edge([from, to], cause, `M${a}Q${control} ${b}`, [middle(0), middle(1)]);
}
