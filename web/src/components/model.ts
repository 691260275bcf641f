import type { Assistance, Lang, Overview, Steps } from "pelscope";

export type Change =
  /** Input ran. `client` is the one that was current before it. */
  | { type: "run"; input: string; client: string; steps: Steps }
  /** The history or the position changed in some other way. */
  | { type: "history" }
  /** The playing clock moved. */
  | { type: "tick" }
  /** Only what is shown changed: the client, the selection, the language, play or pause. */
  | { type: "view" }
  /** The engine threw. After a trap (a `WebAssembly.RuntimeError`) it cannot be used again. */
  | { type: "error"; error: Error; trapped: boolean };

const TICK_MS = 100;

/** What a prompt and a clock drive: one playground, or all the columns of a comparison. */
export abstract class Model {
  /** What the engine last threw, until the next change to the history. */
  problem: Error | undefined;
  readonly #listeners = new Set<(change: Change) => void>();
  #timer: ReturnType<typeof setInterval> | undefined;

  abstract readonly lang: Lang;
  abstract readonly overview: Overview;
  /** Runs typed or pasted input. The result is absent if the engine refused it. */
  abstract run(input: string): Steps | undefined;
  abstract advance(ms: number): void;
  abstract tick(ms: number): void;
  abstract assist(line: string): Assistance | undefined;

  get trapped(): boolean {
    return this.problem instanceof WebAssembly.RuntimeError;
  }

  get playing(): boolean {
    return this.#timer !== undefined;
  }

  /** Listeners are called at once on each change. The result unsubscribes. */
  subscribe(listener: (change: Change) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  play(): void {
    if (this.playing) return;
    this.#timer = setInterval(() => this.tick(TICK_MS), TICK_MS);
    this.notify({ type: "view" });
  }

  pause(): void {
    if (!this.playing) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.notify({ type: "view" });
  }

  /** Calls the engine. Whatever it throws is reported here, and the result is then absent. */
  attempt<Result>(call: () => Result): Result | undefined {
    if (this.trapped) return undefined;
    try {
      return call();
    } catch (thrown) {
      this.report(thrown instanceof Error ? thrown : new Error(String(thrown)));
      return undefined;
    }
  }

  /** The one place where what the engine throws is made known. */
  report(error: Error): void {
    // Drawing the report may throw the same again, which must not go round for ever.
    if (this.trapped || error.message === this.problem?.message) return;
    this.problem = error;
    this.pause();
    this.notify({ type: "error", error, trapped: this.trapped });
  }

  protected notify(change: Change): void {
    for (const listener of [...this.#listeners]) listener(change);
  }
}
