import type { Event, Reply, Shown } from "../wasm/types.js";
import type { StepSource } from "./step-source.js";

/** A waiting client that a step answered. */
export interface Woken {
  client: string;
  text: string;
  resp: Uint8Array;
}

type Fields = Pick<
  Step,
  "resp" | "reply" | "events" | "explanation" | "blocked" | "woken" | "failed" | "shown"
>;

/** One command or clock move. Each field is worked out when it is first read. */
export class Step {
  readonly #source: StepSource;
  readonly #index: number;
  #text: string | undefined;
  #fields: Partial<Fields> | undefined;

  /** @internal */
  constructor(source: StepSource, index: number, text?: string) {
    this.#source = source;
    this.#index = index;
    this.#text = text;
  }

  /** The command or directive, as a script would have it. */
  get line(): string {
    return this.#source.engine().line(this.#source.branch, this.#index);
  }

  /** The client that sent it, or `null` for a clock move. */
  get client(): string | null {
    return this.#source.engine().sender(this.#source.branch, this.#index);
  }

  /** The line of the text that `runScript` read it from, counted from 1. It is not saved. */
  get sourceLine(): number | null {
    return this.#source.engine().sourceLine(this.#source.branch, this.#index);
  }

  /** Whether the reply is an error. */
  get failed(): boolean {
    return this.#read("failed");
  }

  /** The reply that its paste showed, and whether this one agrees; `null` if it showed none. */
  get shown(): Shown | null {
    return this.#read("shown");
  }

  /** What `redis-cli --no-raw` prints, without the last newline. */
  get text(): string {
    this.#text ??= this.#source.text(this.#index);
    return this.#text;
  }

  /** The reply's wire bytes, in that client's protocol. */
  get resp(): Uint8Array {
    return this.#read("resp");
  }

  /** The reply as a typed tree, or `null` if there is none. */
  get reply(): Reply | null {
    return this.#read("reply");
  }

  get events(): Event[] {
    return this.#read("events");
  }

  /** Plain sentences on what happened and why. */
  get explanation(): string[] {
    return this.#read("explanation");
  }

  /** The client now waits; `text` and `resp` are then empty. */
  get blocked(): boolean {
    return this.#read("blocked");
  }

  get woken(): Woken[] {
    return this.#read("woken");
  }

  /** @internal What Node's `console.log` shows, since getters would leave it empty. */
  [Symbol.for("nodejs.util.inspect.custom")](): object {
    try {
      return { line: this.line, text: this.text };
    } catch {
      return { freed: true };
    }
  }

  #read<Name extends keyof Fields>(name: Name): Fields[Name] {
    this.#fields ??= {};
    if (!(name in this.#fields)) {
      this.#fields[name] = this.#source
        .engine()
        [name](this.#source.branch, this.#index) as Fields[Name];
    }
    return this.#fields[name] as Fields[Name];
  }
}
