import * as tools from "../wasm/tools/tools.js";
import { loader } from "./load-wasm.js";

/** The second wasm file: loading, export, lessons and simulation. */
export const loadTools: () => Promise<typeof tools> = loader(
  tools,
  () => new URL("../wasm/tools/tools_bg.wasm", import.meta.url),
);
