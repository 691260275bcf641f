/** The engine's wasm: its bytes, its address or, where there is no page, its path. */
export type WasmSource = Uint8Array | ArrayBuffer | URL | string;

interface Glue {
  default(options: { module_or_path: WasmSource }): Promise<unknown>;
  /** Node starts in half the time with this, since `default` makes it load its `fetch`. */
  initSync?(options: { module: Uint8Array }): unknown;
}

// A variable, so that bundlers for the browser do not look for the module.
const NODE_FILES = "node:fs/promises";

/** Node's `fetch` does not read files. */
async function source(wasm: WasmSource): Promise<WasmSource> {
  if (typeof wasm !== "string" && !("href" in wasm)) return wasm;
  const address = String(wasm);
  const isPath = !globalThis.location && !/^[a-z]{2,}:/.test(address);
  if (!isPath && !address.startsWith("file:")) return address;
  const { readFile } = await import(/* @vite-ignore */ /* webpackIgnore: true */ NODE_FILES);
  return readFile(isPath ? address : new URL(address));
}

const loading = new Map<Glue["default"], Promise<unknown>>();

/** A function that initialises a wasm-pack module once, or tries again if that failed. */
export function loader<Module extends Glue>(
  module: Module,
  url: () => URL,
): (wasm?: WasmSource) => Promise<Module> {
  const init = module.default;
  async function load(wasm?: WasmSource): Promise<unknown> {
    try {
      // Awaited first, so that `loading` has this attempt before a failure removes it.
      const found = await source((await wasm) ?? url());
      if (module.initSync && ArrayBuffer.isView(found)) return module.initSync({ module: found });
      return await init({ module_or_path: found });
    } catch (error) {
      loading.delete(init);
      throw error;
    }
  }
  return async (wasm) => {
    if (!loading.has(init)) loading.set(init, load(wasm));
    await loading.get(init);
    return module;
  };
}
