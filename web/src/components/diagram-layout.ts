import type { Standing } from "pelscope";
import type { Text } from "./text/index.js";

export type Point = readonly [x: number, y: number];

/** The drawing's own units. It is stretched sideways to fit, and its text is not. */
export const WIDTH = 400;
export const HEIGHT = 190;
const HALF_NODE: Point = [49, 17];
const GAP = 3;

export const NODES: Partial<Record<Standing, Point>> = {
  unread: [49, 98],
  pending: [200, 98],
  acknowledged: [351, 98],
  noAck: [49, 25],
  released: [200, 25],
  dangling: [200, 171],
  dropped: [351, 171],
};

export interface Edge {
  from: Standing;
  to: Standing;
  /** How far the curve bows to the left of its direction. */
  bow: number;
  label?: string;
  /** Where the label starts, is centred or ends. */
  at?: Point;
  align?: "start" | "end";
}

/** The ways that are always drawn. Rarer ones appear only when a step takes them. */
export function usualEdges({ read, ack, claim }: Text): Edge[] {
  return [
    { from: "unread", to: "pending", bow: 0, label: read, at: [123, 108] },
    { from: "unread", to: "noAck", bow: 0, label: "NOACK", at: [43, 62], align: "end" },
    { from: "pending", to: "released", bow: 16, label: "XNACK", at: [184, 62], align: "end" },
    { from: "released", to: "pending", bow: 16, label: claim, at: [217, 62], align: "start" },
    { from: "pending", to: "acknowledged", bow: 0, label: ack, at: [275, 108] },
    { from: "released", to: "acknowledged", bow: 44 },
    { from: "pending", to: "dangling", bow: 0, label: "KEEPREF", at: [193, 134], align: "end" },
    { from: "pending", to: "dropped", bow: 0, label: "DELREF", at: [292, 131], align: "start" },
    { from: "dangling", to: "dropped", bow: 0, label: claim, at: [275, 181] },
  ];
}

/** A rare way, bowed so that it clears a node or a usual edge that lies straight between. */
export function rareEdge(from: Standing, to: Standing): Edge {
  const [[x1, y1] = [0, 0], [x2, y2] = [0, 0]] = [NODES[from], NODES[to]];
  const [across, down] = [Math.abs(x2 - x1), Math.abs(y2 - y1)];
  const bow = !across && down > 100 ? 150 : !down && across > 200 ? 64 : across && down ? 0 : 14;
  return { from, to, bow };
}

/** Where a line from a node's centre towards a point leaves the node. */
function rim([x, y]: Point, [towardX, towardY]: Point): Point {
  const [dx, dy] = [towardX - x, towardY - y];
  const part = Math.min((HALF_NODE[0] + GAP) / Math.abs(dx), (HALF_NODE[1] + GAP) / Math.abs(dy));
  return [x + dx * part, y + dy * part];
}

/** The SVG path of an edge, if both its ends are drawn. */
export function pathOf({ from, to, bow }: Edge): string | undefined {
  const [start, end] = [NODES[from], NODES[to]];
  if (!start || !end || from === to) return undefined;
  const [dx, dy] = [end[0] - start[0], end[1] - start[1]];
  const lean = bow / Math.hypot(dx, dy);
  const control: Point = [start[0] + dx / 2 + dy * lean, start[1] + dy / 2 - dx * lean];
  return `M${rim(start, control)}Q${control} ${rim(end, control)}`;
}
