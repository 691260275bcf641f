// What an embed needs for a comparison, downloaded when it first shows one.
import { Comparison } from "../compare/comparison.js";
import "../compare/comparison-view.js";
import type { Request } from "../components/events.js";
import type { Session } from "../components/session.js";

export { compared } from "pelscope/example/variants";
export type Asked = Request<"pel-compare">["detail"];

/** Runs each variant on a fork of the state at `position`. The reader's work in `old` is redone. */
export function compare(session: Session, asked: Asked, old?: Comparison): Comparison {
  session.pause();
  const variants = old?.isEdited ? old.variants : asked.variants;
  const base = session.playground.fork(asked.position);
  const comparison = new Comparison(base, variants, session.lang, asked.client);
  for (const input of old?.later ?? []) {
    if (typeof input === "string") comparison.run(input);
    else comparison.tick(input);
  }
  comparison.isEdited = old?.isEdited ?? false;
  return comparison;
}
