// Between a piece of work in the engine and the same as plain data.
import { createPlayground, type Lang } from "pelscope";
import { Playground } from "pelscope/playground";
import { Unreadable, type Work } from "pelscope/work";
import { Comparison } from "../compare/comparison.js";
import { type Contents, OWN, type Page } from "./page.js";
import type { State, StoredComparison } from "./store.js";

const PART_BYTES = 1 << 20;

/** A comparison's base never changes, so it is looked for once. */
const bases = new WeakMap<Comparison, StoredComparison["base"]>();

function baseOf(comparison: Comparison, playground: Playground): StoredComparison["base"] {
  const base = comparison.base.playground;
  const find = () => {
    const branch = Playground.engineOf(playground).find(Playground.engineOf(base));
    return branch === undefined ? comparison.save().base : { branch, position: base.position };
  };
  const found = bases.get(comparison) ?? find();
  bases.set(comparison, found);
  return found;
}

/** The text that has been added to the page's work since the last call. */
export function newParts({ session }: Page): string[] {
  const engine = Playground.engineOf(session.playground);
  const parts: string[] = [];
  for (let part = engine.saveChanges(PART_BYTES); part; part = engine.saveChanges(PART_BYTES))
    parts.push(part);
  return parts;
}

export function stateOf({ session, changedComparisons }: Page): State {
  const { playground, client } = session;
  const { position, length } = playground;
  const comparisons = Object.entries(changedComparisons).map(([name, comparison]) => [
    name,
    { ...comparison.saveColumns(), base: baseOf(comparison, playground) },
  ]);
  const line = Playground.engineOf(playground).lastCommand();
  return { position, client, comparisons: Object.fromEntries(comparisons), steps: length, line };
}

/** Opens parts one at a time, so that the limit for one text does not apply to the whole. */
export async function restore(
  parts: string[],
  state: Omit<State, "steps">,
  lang: Lang,
): Promise<Contents> {
  const [first = "", ...rest] = parts;
  const playground = await createPlayground({ history: first, lang });
  const comparisons: Record<string, Comparison> = {};
  try {
    for (const part of rest) playground.replaySteps(part);
    for (const [name, saved] of Object.entries(state.comparisons)) {
      const { base } = saved;
      const fork =
        typeof base === "string"
          ? await createPlayground({ history: base, lang })
          : new Playground(Playground.engineOf(playground).forkAt(base.branch, base.position));
      comparisons[name] = Comparison.restore(fork, saved, lang);
    }
    playground.seek(state.position);
    return { playground, client: state.client, comparisons };
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) throw error;
    for (const made of [playground, ...Object.values(comparisons)]) made.free();
    throw error instanceof TypeError ? new Unreadable("damaged") : error;
  }
}

export async function restoreLink(work: Work, lang: Lang): Promise<Contents> {
  const { history, position, client, comparison, showComparison = true } = work;
  const comparisons: State["comparisons"] = comparison ? { [OWN]: comparison } : {};
  const contents = await restore([history], { position, client, comparisons }, lang);
  return { ...contents, showComparison: showComparison && comparison !== undefined };
}
