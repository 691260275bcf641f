export type * from "../wasm/types.js";
export { createPlayground, type PlaygroundOptions } from "./create.js";
export type { Lang, Playground, RunOptions, Steps } from "./playground.js";
export type { Step, Woken } from "./step.js";
export type { View } from "./view.js";
export type { Word } from "./words.js";
