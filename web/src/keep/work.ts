// What a link holds and what the browser keeps, and the check that data from either has that shape.
import type { SavedComparison } from "../compare/comparison.js";

/** The version of links and of saved work. docs/formats.md describes it. */
export const FORMAT = 1;

export interface Work {
  /** A stored history, the steps after `position` included. */
  history: string;
  position: number;
  comparison?: SavedComparison | undefined;
  /** A link with a comparison opens on it, unless this is false. */
  showComparison?: boolean;
}

export type Fault = "damaged" | "newer" | "tooLarge";

/** A link or saved work that cannot be opened. */
export class Unreadable extends Error {
  readonly fault: Fault;

  constructor(fault: Fault) {
    super(fault);
    this.fault = fault;
  }
}

type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === "string";
const whole: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0;
const listOf =
  (item: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(item);
const recordOf =
  (fields: Record<string, Check>): Check =>
  (value) =>
    value instanceof Object &&
    Object.entries(fields).every(([name, field]) => field(Reflect.get(value, name)));

const comparison = recordOf({
  base: text,
  client: text,
  variants: listOf(recordOf({ label: text, script: text, steps: text, end: whole, client: text })),
  later: listOf((input) => text(input) || whole(input)),
});
const work = recordOf({
  history: text,
  position: whole,
  comparison: (value) => value === undefined || comparison(value),
});

export function checkWork(value: unknown): Work {
  if (!work(value)) throw new Unreadable("damaged");
  return value as Work;
}
