// A copy of the page's work outside the engine, which a change updates without redoing the whole.
import type { Playground } from "pelscope";
import type { Page } from "../app/page.js";
import type { SavedVariants } from "../compare/comparison.js";
import type { Work } from "./work.js";

const PART_STEPS = 256;

/** Work with each stored history in parts, to be joined. */
export interface Snapshot {
  history: string[];
  /** The comparison's base, if there is one. */
  base: string[];
  position: number;
  comparison: SavedVariants | undefined;
  /** For the list of saved work. */
  steps: number;
  key: string | undefined;
}

export function workOf({ history, base, position, comparison }: Snapshot): Work {
  return {
    history: history.join(""),
    position,
    comparison: comparison && { ...comparison, base: base.join("") },
  };
}

/** A history as it stood: its header, then a part for each PART_STEPS steps. */
interface Copy {
  playground: Playground;
  branch: number;
  length: number;
  parts: string[];
  /** The steps that it has in common with the copy that it was made from. */
  shared: number;
}

function copy(playground: Playground, length: number, from: Copy | undefined): Copy {
  const alike = from ? playground.sharedSteps(from.playground, from.branch) : 0;
  const shared = Math.min(alike, from?.length ?? 0, length);
  // The last step may be a clock move that has grown since.
  const reusable = Math.floor(Math.max(0, shared - 1) / PART_STEPS);
  const parts = [playground.saveHeader(), ...(from?.parts.slice(1, 1 + reusable) ?? [])];
  for (let step = reusable * PART_STEPS; step < length; step += PART_STEPS) {
    parts.push(playground.saveSteps(step, Math.min(step + PART_STEPS, length)));
  }
  return { playground, branch: playground.view.overview().branch, length, parts, shared };
}

export class Snapshots {
  #history: Copy | undefined;
  #base: Copy | undefined;

  /** `unrelated` says that the last snapshot had steps, and that this one has none of them. */
  take({ session, comparison }: Page): { snapshot: Snapshot; unrelated: boolean } {
    const { playground, key } = session;
    const hadSteps = Boolean(this.#history?.length);
    const history = copy(playground, playground.length, this.#history);
    this.#history = history;
    const base = comparison?.base.playground;
    if (base !== this.#base?.playground) this.#base = base && copy(base, base.position, history);
    const snapshot = {
      history: history.parts,
      base: this.#base?.parts ?? [],
      position: playground.position,
      comparison: comparison?.saveVariants(),
      steps: history.length,
      key,
    };
    return { snapshot, unrelated: hadSteps && history.shared === 0 };
  }
}
