import type { Engine } from "../wasm/core/core.js";
import type * as Types from "../wasm/types.js";

/**
 * Windows on a playground at its current position. A window holds at most `limit` rows from
 * `offset` on. Names go in and come out as labels. What does not exist gives an empty window.
 */
export class View {
  readonly #engine: () => Engine;

  /** @internal */
  constructor(engine: () => Engine) {
    this.#engine = engine;
  }

  overview(): Types.Overview {
    return this.#engine().overview();
  }

  keys(offset: number, limit: number): Types.KeyView[] {
    return this.#engine().keys(offset, limit);
  }

  stream(key: string): Types.StreamView | null {
    return this.#engine().stream(key);
  }

  rows(key: string, offset: number, limit: number): Types.EntryRow[] {
    return this.#engine().rows(key, offset, limit);
  }

  pending(key: string, group: string, offset: number, limit: number): Types.PendingRow[] {
    return this.#engine().pending(key, group, offset, limit);
  }

  consumers(key: string, group: string, offset: number, limit: number): Types.ConsumerRow[] {
    return this.#engine().consumers(key, group, offset, limit);
  }

  /** The commands that act on one pending entry, in sections: ack, nack, claim, ack and delete. */
  actions(key: string, group: string, id: string): Types.Suggestion[][] {
    return this.#engine().actions(key, group, id);
  }

  /** The stream's rows as cards, and a few cards of each pile in a few groups. */
  scene(key: string, offset: number, limit: number): Types.Scene | null {
    return this.#engine().scene(key, offset, limit);
  }

  /** An entry's names and values, in turn. They are cut after about `most` bytes. */
  fields(key: string, id: string, most: number): string[] {
    return this.#engine().fields(key, id, most);
  }

  /** An entry's life in the stream, and then in each group. */
  life(key: string, id: string): Types.Life[] {
    return this.#engine().life(key, id);
  }

  /** What the last step did, in each group that it touched. */
  transitions(): Types.Transitions[] {
    return this.#engine().transitions();
  }

  /** Steps of the history, which may lie after the current position. */
  log(offset: number, limit: number): Types.LogEntry[] {
    return this.#engine().log(offset, limit);
  }

  /** A command in each of its modes, labelled; empty if it has none. */
  variants(line: string): Types.Suggestion[] {
    return this.#engine().variants(line);
  }

  /** The hint and completions for a line, up to the caret. */
  assist(line: string): Types.Assistance {
    return this.#engine().assist(line);
  }
}
