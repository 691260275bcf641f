import init, { Engine } from "../wasm/core/core.js";
import { loader, type WasmSource } from "./load-wasm.js";
import type { Lang } from "./playground.js";

/** The engine: all that an embed needs. */
export const loadCore: (wasm?: WasmSource) => Promise<{ Engine: typeof Engine }> = loader(
  // Not `import *`, for which a bundler adds a helper file that the wasm must wait for.
  { default: init, Engine },
  () => new URL("../wasm/core/core_bg.wasm", import.meta.url),
);

/** The engine's sentences in a language. English is built in, and its catalogue is empty. */
export async function loadCatalogue(lang: Lang): Promise<string> {
  if (lang === "en") return "";
  if (lang === "zh-CN") return (await import("../wasm/catalogue-zh-CN.js")).default;
  throw new RangeError(`lang must be "en" or "zh-CN", not ${JSON.stringify(lang)}.`);
}
