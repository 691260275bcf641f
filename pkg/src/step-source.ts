import type { Engine } from "../wasm/core/core.js";

/** Crossing into the engine costs more than printing a reply, so texts come this many at a time. */
const MOST_AT_ONCE = 512;
const NONE: Int32Array = new Int32Array();

/** Where a run of steps in one branch reads its fields. */
export class StepSource {
  readonly engine: () => Engine;
  readonly branch: number;
  /** The index after the last step that is read from here. */
  readonly #end: number;
  #first = 0;
  #joined = "";
  #ends = NONE;

  constructor(engine: () => Engine, branch: number, end: number) {
    this.#end = end;
    this.engine = engine;
    this.branch = branch;
  }

  text(index: number): string {
    const engine = this.engine();
    const next = this.#first + this.#ends.length;
    if (index < this.#first || index >= next) {
      // The batch doubles for as long as the reader goes on in order.
      const wanted = index === next ? Math.min(2 * this.#ends.length || 1, MOST_AT_ONCE) : 1;
      const ends = new Int32Array(Math.min(wanted, this.#end - index));
      this.#joined = engine.texts(this.branch, index, ends);
      this.#ends = ends.includes(-1) ? ends.subarray(0, ends.indexOf(-1)) : ends;
      this.#first = index;
    }
    const at = index - this.#first;
    return this.#joined.slice(at ? this.#ends[at - 1] : 0, this.#ends[at]);
  }
}
