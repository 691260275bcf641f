import type { ServerName } from "../../wasm/types.js";
import type { Playground } from "../playground.js";

export interface Variant {
  label: string;
  script: string;
  server?: ServerName | undefined;
}

/** Variants, and the position and client from which they run. */
export interface Compared {
  variants: Variant[];
  position: number;
  client: string;
}

const BLANK_LINE = /\n\s*\n/;
const SERVER_LINE = /^:server (\S+)\s*/;

/**
 * What the `compare` attribute asks for, once the script has run from `floor`. With no variants
 * given, the script's last command is tried in each of its modes, if it has any.
 */
export function compared(
  playground: Playground,
  floor: number,
  given: string,
): Compared | undefined {
  const { position, view } = playground;
  if (given.trim()) return { variants: readVariants(given.trim()), position, client: "main" };
  const last = position > floor ? playground.step(position - 1) : undefined;
  if (!last?.client) return undefined;
  const variants = view.variants(last.line);
  return variants.length ? { variants, position: position - 1, client: last.client } : undefined;
}

/**
 * A variant is a line or, if blank lines part them, a paragraph. It may start with `:server NAME`.
 * Each is labelled with the words that not all of them have.
 */
function readVariants(text: string): Variant[] {
  const parts = text.split(BLANK_LINE.test(text) ? BLANK_LINE : "\n");
  const scripts = parts.map((part) => part.replace(/^[ \t]+/gm, "").trim());
  const words = scripts.map((script) => script.split(/\s+/));
  return scripts.map((script, index) => {
    const own = words[index].filter((word) => !words.every((other) => other.includes(word)));
    return {
      label: own.slice(0, 3).join(" ") || words[index][0],
      script: script.replace(SERVER_LINE, ""),
      server: SERVER_LINE.exec(script)?.[1] as ServerName | undefined,
    };
  });
}
