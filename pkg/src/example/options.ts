// How an example is written. The embeds and `pelscope check` both go by this folder.

/** The attributes of `<pel-scope>`. See docs/embedding.md. */
export const ATTRIBUTES = [
  "autorun",
  "compare",
  "continues",
  "lang",
  "lesson",
  "loading",
  "now",
  "panels",
  "playground",
  "server",
  "setup",
  "theme",
] as const;

export type Attribute = (typeof ATTRIBUTES)[number];
/** An attribute's value, or `null` if it is absent. */
export type GetAttribute = (name: Attribute) => string | null;

const OPTIONS_LINE = /^# *pelscope:(.*)\n?/m;
const OPTION = /([^\s=]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S+)))?/g;
/** What cannot stand in a value on that line. */
const ESCAPES: Record<string, string> = { "&quot;": '"', "&#10;": "\n", "&amp;": "&" };

export function isKnown(name: string): boolean {
  return name === "id" || ATTRIBUTES.includes(name as Attribute);
}

/** A name that comes again adds a line to its value. */
export function gather(pairs: Iterable<[string, string]>): Map<string, string> {
  const values = new Map<string, string>();
  for (const [name, value] of pairs) {
    values.set(name, values.has(name) ? `${values.get(name)}\n${value}` : value);
  }
  return values;
}

export interface Fence {
  attributes: Map<string, string>;
  script: string;
  /** The lines above the script: the set-up and the `# pelscope:` line. */
  linesAbove: number;
}

/** A `# pelscope:` line holds a code block's attributes, and the lines above it are set-up. */
export function readFence(text: string): Fence {
  const found = OPTIONS_LINE.exec(text);
  if (!found) return { attributes: new Map(), script: text, linesAbove: 0 };
  const pairs = [...found[1].matchAll(OPTION)].map(([, name, ...value]): [string, string] => [
    name,
    value.join("").replace(/&(quot|#10|amp);/g, (code) => ESCAPES[code]),
  ]);
  const setup = text.slice(0, found.index);
  if (setup) pairs.push(["setup", setup]);
  const script = text.slice(found.index + found[0].length);
  return { attributes: gather(pairs), script, linesAbove: setup.split("\n").length };
}

/** The example that `continues` names: the nearest earlier one with that ID, or with any. */
export function continued<Example extends { id: string }>(earlier: Example[], id: string): Example {
  const found = earlier.findLast((other) => !id || other.id === id);
  if (!found) throw new Error(`No earlier <pel-scope>${id && ` has the id "${id}"`}.`);
  return found;
}
