import { loadCatalogue, loadCore } from "./load.js";
import { type Lang, Playground, wholeNumber } from "./playground.js";

export type * from "../wasm/types.js";
export type { Lang, Playground, RunOptions, Steps } from "./playground.js";
export type { Step, Woken } from "./step.js";
export type { View } from "./view.js";

export interface PlaygroundOptions {
  /** The clock at the start, in Unix ms. The default is 1710000000000. */
  now?: number;
  /** The language of explanations. The default is "en". */
  lang?: Lang;
  /** What `save()` returned. It is replayed strictly, and carries its own start time. */
  history?: string;
}

export async function createPlayground(options: PlaygroundOptions = {}): Promise<Playground> {
  const { now, lang = "en", history } = options;
  const [{ Engine }, catalogue] = await Promise.all([loadCore(), loadCatalogue(lang)]);
  return new Playground(
    history === undefined
      ? new Engine(now === undefined ? undefined : wholeNumber("now", now), catalogue)
      : Engine.restore(history, catalogue),
  );
}
