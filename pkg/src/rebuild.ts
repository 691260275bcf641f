import { loadTools } from "./load-tools.js";
import type { Lang } from "./playground.js";

export interface LoadOptions {
  /** The stream's key. By default it comes from a pasted command line, or else is `stream`. */
  key?: string | undefined;
  /** The clock, in Unix ms. By default a pasted TIME reply, or else the newest timestamp. */
  now?: number | undefined;
  lang?: Lang | undefined;
}

export interface LoadedStream {
  /** A stored history that ends in the stream's state. */
  history: string;
  key: string;
  now: number;
  clockSource: "given" | "time" | "newest" | "default";
  /** What was loaded, then what the reply could not carry. */
  notes: string[];
}

/**
 * Reads what redis-cli printed for `XINFO STREAM key FULL COUNT 0`.
 * Rejects with an `Error` that names the cause.
 */
export async function loadStream(text: string, options: LoadOptions = {}): Promise<LoadedStream> {
  return (await loadTools()).loadStream(text, options.key, options.now, options.lang ?? "en");
}

/** A shell script that rebuilds, on a real Redis, the state in which a stored history ends. */
export async function exportShell(history: string): Promise<string> {
  return (await loadTools()).exportShell(history);
}
