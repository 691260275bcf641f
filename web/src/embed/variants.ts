import type { Suggestion } from "pelscope";

/**
 * Reads the `compare` attribute: a variant on each line or, if blank lines part them, in each
 * paragraph. Each is labelled with the words that not all of them have.
 */
export function readVariants(text: string): Suggestion[] {
  const parts = text.trim().split(/\n\s*\n/.test(text.trim()) ? /\n\s*\n/ : "\n");
  const scripts = parts.map((part) => part.replace(/^[ \t]+/gm, "").trim());
  const words = scripts.map((script) => script.split(/\s+/));
  return scripts.map((script, index) => {
    const own = words[index].filter((word) => !words.every((other) => other.includes(word)));
    return { label: own.slice(0, 3).join(" ") || words[index][0], script };
  });
}
