// Loading a long stream without holding up the page.
import { createPlayground, type Lang, type Playground } from "pelscope";
import type { LoadedStream, LoadOptions } from "pelscope/rebuild";
import type { Keeper } from "../keeper.js";
import { texts } from "../text/index.js";

/** Without `text`, it is about the same text as the order before. */
export type LoadOrder = { text: string | undefined; options: LoadOptions };
export type LoadAnswer = { stream: LoadedStream } | { problem: string; hasTrapped: boolean };

/** About as much of a history as the engine runs in one frame. */
const SLICE_CHARACTERS = 150_000;

/** `loadStream` in a worker, which reads each text only once. */
export class StreamLoader {
  #worker: Worker | undefined;
  #text: string | undefined;

  load(text: string, options: LoadOptions): Promise<LoadedStream> {
    this.#worker ??= new Worker(new URL("./load-worker.ts", import.meta.url), { type: "module" });
    const worker = this.#worker;
    const order: LoadOrder = { text: text === this.#text ? undefined : text, options };
    this.#text = text;
    const { port1, port2 } = new MessageChannel();
    return new Promise((resolve, reject) => {
      const settle = (answer: LoadAnswer) => {
        port1.close();
        if ("stream" in answer) return resolve(answer.stream);
        if (answer.hasTrapped) this.stop();
        reject(new Error(answer.problem));
      };
      const { dialogFailed } = texts.in(options.lang ?? "en");
      worker.onerror = () => settle({ problem: dialogFailed, hasTrapped: true });
      port1.onmessage = ({ data }) => settle(data);
      worker.postMessage(order, [port2]);
    });
  }

  /** Gives the worker's memory back. */
  stop(): void {
    this.#worker?.terminate();
    this.#worker = this.#text = undefined;
  }
}

/** Opens a stored history a slice at a time. */
export async function openInSlices(history: string, lang: Lang): Promise<Playground> {
  const endOfSlice = (start: number) =>
    history.indexOf("\n", start + SLICE_CHARACTERS) + 1 || history.length;
  let end = endOfSlice(0);
  const playground = await createPlayground({ history: history.slice(0, end), lang });
  try {
    for (let start = end; start < history.length; start = end) {
      await new Promise((resolve) => setTimeout(resolve));
      end = endOfSlice(start);
      playground.replaySteps(history.slice(start, end));
    }
    return playground;
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) playground.free();
    throw error;
  }
}

/** For a capture that is opened or dropped like any other file. */
export async function openCapture(keeper: Keeper, name: string, text: string): Promise<void> {
  const { lang } = keeper.page.session;
  const loader = new StreamLoader();
  const { history, key, notes } = await loader.load(text, { lang }).finally(() => loader.stop());
  const playground = await openInSlices(history, lang);
  keeper.open({ playground }, key, { text: `${name} · ${notes.slice(0, 2).join(" ")}` });
}
