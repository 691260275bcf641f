import * as tools from "../wasm/core/core.js";
import { loader, type WasmSource } from "./load-wasm.js";

/** The engine with its tools. In the package this is the same wasm file that `loadCore` loads. */
export const loadTools: (wasm?: WasmSource) => Promise<typeof tools> = loader(
  tools,
  () => new URL("../wasm/core/core_bg.wasm", import.meta.url),
);
