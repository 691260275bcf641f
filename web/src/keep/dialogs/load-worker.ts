// Reads a real stream away from the page's thread, and keeps it for when only an option changes.
import { loadTools } from "pelscope/load-tools";
import type { StreamSnapshot } from "../../../../pkg/wasm/core/core.js";
import { messageOf } from "../page.js";
import type { LoadAnswer, LoadOrder } from "./loading.js";

let latest = "";
let snapshot: StreamSnapshot | undefined;

self.onmessage = async ({ data: { text, options }, ports: [port] }: MessageEvent<LoadOrder>) => {
  const answer = (message: LoadAnswer) => port.postMessage(message);
  const { key, now, server, lang = "en" } = options;
  try {
    const { StreamSnapshot } = await loadTools();
    if (text !== undefined) {
      snapshot?.free();
      [latest, snapshot] = [text, undefined];
    }
    snapshot ??= new StreamSnapshot(latest, lang);
    answer({ stream: snapshot.load(key, now, server, lang) });
  } catch (error) {
    answer({ problem: messageOf(error), hasTrapped: error instanceof WebAssembly.RuntimeError });
  }
};
