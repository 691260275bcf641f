import type { LoadedStream, ServerName } from "../wasm/types.js";
import { loadTools } from "./load-tools.js";
import type { Lang } from "./playground.js";

export type { LoadedStream };

export interface LoadOptions {
  /** The stream's key. By default it comes from the text, or else is `stream`. */
  key?: string | undefined;
  /** The clock, in Unix ms. By default the server's TIME, or else the newest timestamp. */
  now?: number | undefined;
  /** The server to answer as. By default it comes from INFO, or else from the replies' fields. */
  server?: ServerName | undefined;
  lang?: Lang | undefined;
}

/**
 * Reads a capture, or what redis-cli printed for XINFO and XPENDING.
 * Rejects with an `Error` that names the cause.
 */
export async function loadStream(text: string, options: LoadOptions = {}): Promise<LoadedStream> {
  const { key, now, server, lang = "en" } = options;
  const snapshot = new (await loadTools()).StreamSnapshot(text, lang);
  try {
    return snapshot.load(key, now, server, lang);
  } finally {
    snapshot.free();
  }
}

/** A shell script that rebuilds, on a real server, the state in which a stored history ends. */
export async function exportShell(history: string): Promise<string> {
  const engine = (await loadTools()).Engine.restore(history, "");
  try {
    return engine.exportShell();
  } finally {
    engine.free();
  }
}
