// What an embed needs for a comparison, downloaded when it first shows one.

import { Comparison } from "../compare/comparison.js";
import "../compare/comparison-view.js";
import type { Request } from "../components/events.js";
import { DEFAULT_CLIENT, type Session } from "../components/session.js";
import type { Walkthrough } from "./walkthrough.js";

export type Asked = Request<"pel-compare">["detail"];

/** Runs each variant on a fork of the state at `position`. */
export function compare(session: Session, { variants, position, client }: Asked): Comparison {
  session.pause();
  return new Comparison(session.playground.fork(position), variants, session.lang, client);
}

/** With no variants given, the script's last command is tried in each of its modes. */
export function authored({ session, plan }: Walkthrough, given: string): Asked | undefined {
  const { position, view } = session.playground;
  if (given.trim()) return { variants: readVariants(given), position, client: DEFAULT_CLIENT };
  const last = plan.commands.at(-1);
  if (!last?.client) return undefined;
  const variants = view.variants(last.line);
  return variants.length ? { variants, position: position - 1, client: last.client } : undefined;
}

/**
 * Reads the `compare` attribute: a variant on each line or, if blank lines part them, in each
 * paragraph. Each is labelled with the words that not all of them have.
 */
function readVariants(text: string): Asked["variants"] {
  const parts = text.trim().split(/\n\s*\n/.test(text.trim()) ? /\n\s*\n/ : "\n");
  const scripts = parts.map((part) => part.replace(/^[ \t]+/gm, "").trim());
  const words = scripts.map((script) => script.split(/\s+/));
  return scripts.map((script, index) => {
    const own = words[index].filter((word) => !words.every((other) => other.includes(word)));
    return { label: own.slice(0, 3).join(" ") || words[index][0], script };
  });
}
