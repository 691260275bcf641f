interface Glue {
  default(options: { module_or_path: URL | Uint8Array }): Promise<unknown>;
}

// A variable, so that bundlers for the browser do not look for the module.
const NODE_FILES = "node:fs/promises";

/** Node's `fetch` does not read files. */
async function source(url: URL): Promise<URL | Uint8Array> {
  if (url.protocol !== "file:") return url;
  const { readFile } = await import(/* @vite-ignore */ /* webpackIgnore: true */ NODE_FILES);
  return readFile(url);
}

const loading = new Map<Glue["default"], Promise<unknown>>();

/** A function that initialises a wasm-pack module once, or tries again if that failed. */
export function loader<Module extends Glue>(module: Module, url: () => URL): () => Promise<Module> {
  const init = module.default;
  async function load(): Promise<unknown> {
    try {
      return await init({ module_or_path: await source(url()) });
    } catch (error) {
      loading.delete(init);
      throw error;
    }
  }
  return async () => {
    if (!loading.has(init)) loading.set(init, load());
    await loading.get(init);
    return module;
  };
}
