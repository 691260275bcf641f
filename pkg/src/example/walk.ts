import type { Walk as EngineWalk } from "../../wasm/core/core.js";
import type { Notice } from "../../wasm/types.js";
import { Playground, type Steps } from "../playground.js";

/** In the order of the engine's `Mark`. */
const MARKS = ["ran", "failed", "mismatch"] as const;
export type Mark = (typeof MARKS)[number];

/** Where one of the author's commands stands in the script. Lines are counted from 1. */
export interface Place {
  line: number;
  /** Its written reply, from the first line to the one after the last. It may be empty. */
  reply: [number, number];
}

/** An author's script, which the engine reads once and runs a command at a time. */
export class Walk {
  readonly script: string;
  readonly notices: Notice[];
  readonly places: Place[];
  readonly #walk: EngineWalk;

  /** The script is to run from where `playground` stands. */
  constructor(script: string, playground: Playground) {
    this.script = script;
    this.#walk = Playground.engineOf(playground).walk(script);
    this.notices = this.#walk.notices();
    const lines = this.#walk.lines();
    this.places = Array.from({ length: lines.length / 3 }, (_, index) => ({
      line: lines[3 * index],
      reply: [lines[3 * index + 1], lines[3 * index + 2]],
    }));
  }

  /** The commands alone, with no prompt, reply or prose. */
  get commands(): string {
    return this.#walk.commands();
  }

  /** How many of the commands have run. */
  done(playground: Playground): number {
    return this.#walk.done(Playground.engineOf(playground));
  }

  /** How the commands from index `from` on went, as far as they have run. */
  marks(playground: Playground, from: number, most: number): Mark[] {
    const marks = this.#walk.marks(Playground.engineOf(playground), from, most);
    return Array.from(marks, (mark) => MARKS[mark]);
  }

  /** Goes forwards or back, to where `count` of the commands have run. */
  goTo(playground: Playground, count: number = this.places.length): Steps {
    const report = this.#walk.goTo(Playground.engineOf(playground), count);
    return playground.stepsSince(report.first, report);
  }

  /** Takes the reader's steps in `old` again in `playground`, where the script then starts. */
  moveTo(playground: Playground, old: Playground): void {
    this.#walk.moveTo(Playground.engineOf(playground), Playground.engineOf(old));
  }

  free(): void {
    this.#walk.free();
  }
}
