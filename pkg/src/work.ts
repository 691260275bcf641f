// What a link holds, and the check that stored data has that shape. docs/formats.md describes it.
import type { ComparisonInput, ServerName } from "../wasm/types.js";

/** The version of links and of saved work that is written. Every earlier one is read too. */
export const FORMAT = 2;

/** A column as plain data. Its `script` is kept to be shown and edited; `steps` is what is run. */
export interface SavedVariant {
  label: string;
  script: string;
  server?: ServerName | undefined;
  /** The lines of a stored history that follow the base. */
  steps: string;
  /** How many of those steps the variant itself took. */
  end: number;
  client: string;
}

export interface SavedColumns {
  client: string;
  variants: SavedVariant[];
  later: ComparisonInput[];
}

export interface SavedComparison extends SavedColumns {
  /** The stored history that every column starts from. */
  base: string;
}

export interface Work {
  /** A stored history, the steps after `position` included. */
  history: string;
  position: number;
  /** The client that sends the next command. */
  client?: string | undefined;
  comparison?: SavedComparison | undefined;
  /** A link with a comparison opens on it, unless this is false. */
  showComparison?: boolean;
}

export type Fault = "damaged" | "newer" | "tooLarge" | "deleted";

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

const optional =
  (check: Check): Check =>
  (value) =>
    value === undefined || check(value);

const variant = recordOf({
  label: text,
  script: text,
  server: optional(text),
  steps: text,
  end: whole,
  client: text,
});
const comparison = recordOf({
  base: text,
  client: text,
  variants: listOf(variant),
  later: listOf((input) => text(input) || whole(input)),
});
const work = recordOf({
  history: text,
  position: whole,
  client: optional(text),
  comparison: optional(comparison),
});

export function checkWork(value: unknown): Work {
  if (!work(value)) throw new Unreadable("damaged");
  return value as Work;
}
