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

/** A function that initialises a wasm-pack module once, or tries again if that failed. */
export function loader<Module extends Glue>(module: Module, url: () => URL): () => Promise<Module> {
  let loading: Promise<Module> | undefined;
  async function load(): Promise<Module> {
    await module.default({ module_or_path: await source(url()) });
    return module;
  }
  return () => {
    loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}
