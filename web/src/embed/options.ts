/** The attributes of `<pel-scope>`. See docs/embedding.md. */
export const ATTRIBUTES = [
  "autorun",
  "compare",
  "continues",
  "lang",
  "lesson",
  "now",
  "panels",
  "playground",
  "setup",
  "theme",
] as const;

export type Attribute = (typeof ATTRIBUTES)[number];

/** Sets the known attributes and `id`. A name that comes again adds a line to its value. */
export function setAttributes(element: Element, pairs: Iterable<[string, string]>): void {
  const values = new Map<string, string>();
  for (const [name, value] of pairs) {
    if (name !== "id" && !ATTRIBUTES.includes(name as Attribute)) continue;
    values.set(name, values.has(name) ? `${values.get(name)}\n${value}` : value);
  }
  for (const [name, value] of values) element.setAttribute(name, value);
}
