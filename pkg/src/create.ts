import type { ServerName } from "../wasm/types.js";
import { loadCatalogue, loadCore } from "./load.js";
import type { WasmSource } from "./load-wasm.js";
import { type Lang, Playground, wholeNumber } from "./playground.js";

export interface PlaygroundOptions {
  /** The clock at the start, in Unix ms. The default is 1710000000000. */
  now?: number | undefined;
  /** The server to answer as. The default is "redis-8.8". */
  server?: ServerName | undefined;
  /** The language of explanations. The default is "en". */
  lang?: Lang | undefined;
  /** What `save()` returned. It is replayed strictly, and carries its own start time and server. */
  history?: string | undefined;
  /** The file `pelscope/wasm`, for a bundle that has moved away from it. Only one is ever loaded. */
  wasm?: WasmSource | undefined;
}

type LoadEngine = typeof loadCore;

let loadUsual = loadCore;

/** @internal Makes `createPlayground` use another build, so that a page needs only that one. */
export function useEngine(load: LoadEngine): void {
  loadUsual = load;
}

/** A Redis server with a history. */
export function createPlayground(options: PlaygroundOptions = {}): Promise<Playground> {
  return createOn(loadUsual, options);
}

/** @internal A tool can read only a playground that lives in its own build. */
export async function createOn(load: LoadEngine, options: PlaygroundOptions): Promise<Playground> {
  const { now, server, lang = "en", history } = options;
  const [{ Engine }, catalogue] = await Promise.all([load(options.wasm), loadCatalogue(lang)]);
  if (history !== undefined) return new Playground(Engine.restore(history, catalogue));
  const start = now === undefined ? undefined : wholeNumber("now", now);
  return new Playground(new Engine(start, server && String(server), catalogue));
}
