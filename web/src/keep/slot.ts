import type { Snapshot } from "./snapshot.js";
import { type Unsaved, writeSaved } from "./store.js";

/** After a failure the whole may have to be written again, which is too much for every step. */
const RETRY_MS = 3000;

function firstDifference(before: string[], after: string[]): number {
  const index = after.findIndex((part, i) => part !== before[i]);
  return index < 0 ? after.length : index;
}

/** One piece of saved work. Only the tab that made it writes to it, and only what has changed. */
export class Slot {
  readonly id: string;
  /** Hears the end of each write. */
  onwritten: (error?: unknown) => void = () => {};
  #latest: Snapshot | undefined;
  #stored: Snapshot | undefined;
  #unsaved: Unsaved;
  #busy = false;

  /** With no arguments, a new one. */
  constructor(id = crypto.getRandomValues(new Uint32Array(2)).join("-"), stored?: Snapshot) {
    this.id = id;
    this.#latest = this.#stored = stored;
    this.#unsaved = { history: stored?.history.length ?? 0, base: stored?.base.length ?? 0 };
  }

  /** Writes now, or after the write that is under way. */
  save(snapshot: Snapshot): void {
    for (const name of ["history", "base"] as const) {
      const first = firstDifference(this.#latest?.[name] ?? [], snapshot[name]);
      this.#unsaved[name] = Math.min(this.#unsaved[name], first);
    }
    this.#latest = snapshot;
    if (!this.#busy) void this.#drain();
  }

  /** Writes without waiting for its turn, and says whether all is saved. */
  async flush(): Promise<boolean> {
    const [snapshot, stored] = [this.#latest, this.#stored];
    if (!snapshot || snapshot === stored) return true;
    try {
      const existed = await writeSaved(this.id, snapshot, { ...this.#unsaved });
      if (stored && !existed) {
        // It was deleted, so the unchanged parts are gone too.
        this.#stored = undefined;
        this.#unsaved = { history: 0, base: 0 };
        return await this.flush();
      }
    } catch (error) {
      this.onwritten(error ?? new Error("The write was aborted."));
      return false;
    }
    this.#stored = snapshot;
    for (const name of ["history", "base"] as const) {
      this.#unsaved[name] = firstDifference(snapshot[name], this.#latest?.[name] ?? []);
    }
    this.onwritten();
    return true;
  }

  async #drain(): Promise<void> {
    this.#busy = true;
    for (let tried: Snapshot | undefined; tried !== this.#latest; ) {
      tried = this.#latest;
      if (!(await this.flush())) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
    this.#busy = false;
  }
}
