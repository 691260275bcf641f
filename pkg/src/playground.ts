import type { Engine } from "../wasm/core/core.js";
import type { Notice, ServerName } from "../wasm/types.js";
import { loadCatalogue } from "./load.js";
import { Step } from "./step.js";
import { StepSource } from "./step-source.js";
import { View } from "./view.js";
import { pack, type Word } from "./words.js";

export type Lang = "en" | "zh-CN";

export interface RunOptions {
  /** Clients exist once named. The default is "main". */
  client?: string;
}

export interface Steps extends Array<Step> {
  /** What was dropped, rewritten or could not be read. */
  readonly notices: Notice[];
  /** The client that was current at the end. */
  readonly client: string;
}

export function wholeNumber(name: string, value: number): number {
  if (Number.isInteger(value) && value >= 0) return value;
  throw new RangeError(`${name} must be a whole number, 0 or more, not ${value}.`);
}

function string(name: string, value: string): string {
  if (typeof value === "string") return value;
  throw new TypeError(`${name} must be a string.`);
}

function clientOf(options?: RunOptions): string | undefined {
  return options?.client === undefined ? undefined : string("client", options.client);
}

/** A Redis server with a history. A Redis error is a reply; misuse and limits throw. */
export class Playground {
  #live: Engine | undefined;

  readonly #engine = (): Engine => {
    if (this.#live) return this.#live;
    throw new Error("This playground has been freed.");
  };

  /** Windows on the state at the current position, for drawing. */
  readonly view: View = new View(this.#engine);

  /** @internal Use `createPlayground`. */
  constructor(engine: Engine) {
    this.#live = engine;
  }

  /** @internal For the tools, which call the engine themselves. */
  static engineOf(playground: Playground): Engine {
    return playground.#engine();
  }

  /** Runs one command: a line, read as redis-cli reads it, or a list of words. */
  run(command: string | readonly Word[], options?: RunOptions): Step {
    const engine = this.#engine();
    return this.#lastStep(
      Array.isArray(command)
        ? engine.runWords(...pack(command), clientOf(options))
        : engine.run(string("line", command as string), clientOf(options)),
    );
  }

  /** Runs a script or a paste: one `Step` for each command, clock move or disconnection. */
  runScript(text: string, options?: RunOptions): Steps {
    const engine = this.#engine();
    const bytes = new TextEncoder().encode(string("text", text));
    const report = engine.runScript(bytes, clientOf(options));
    return this.stepsSince(report.first, report);
  }

  /** @internal The steps from position `first` to the present. */
  stepsSince(first: number, { notices, client }: Pick<Steps, "notices" | "client">): Steps {
    const { branch, position } = this.#engine();
    const source = new StepSource(this.#engine, branch, position);
    const steps = new Array<Step>(position - first);
    for (let index = first; index < position; index++)
      steps[index - first] = new Step(source, index);
    const extras = { notices: { value: notices }, client: { value: client } };
    return Object.defineProperties(steps, extras) as Steps;
  }

  advance(ms: number): Step {
    this.#engine().advance(wholeNumber("ms", ms));
    return this.#lastStep("");
  }

  /** Like `advance`, for a playing clock: it lengthens the last tick if nothing happened in it. */
  tick(ms: number): void {
    this.#engine().tick(wholeNumber("ms", ms));
  }

  /** Ends the client's wait or transaction. Its pending entries stay. */
  disconnect(client: string): Step {
    this.#engine().disconnect(string("client", client));
    return this.#lastStep("");
  }

  /** Declares the steps so far to be set-up, which a console folds away. */
  endSetup(): void {
    this.#engine().endSetup();
  }

  /** The server that it answers as. */
  get server(): ServerName {
    return this.#engine().server;
  }

  /**
   * Replays the history on another server, and sets this one aside. It returns the index of the
   * first step that answers differently, if one does.
   */
  changeServer(server: ServerName): number | undefined {
    return this.#engine().changeServer(string("server", server));
  }

  /** The steps taken so far. */
  get position(): number {
    return this.#engine().position;
  }

  /** The steps in the history, those after `position` included. */
  get length(): number {
    return this.#engine().length;
  }

  /** The clock, in Unix ms. */
  get now(): number {
    return this.#engine().now;
  }

  /** The step that leads from position `index` to the next. */
  step(index: number): Step {
    if (wholeNumber("index", index) >= this.length) throw new RangeError(`No step ${index}.`);
    return new Step(new StepSource(this.#engine, this.#engine().branch, index + 1), index);
  }

  /** Goes backwards or forwards. Running from the past sets the later steps aside. */
  seek(position: number): void {
    this.#engine().seek(this.#checked(position));
  }

  /** Goes back a step, or takes back a reset. It says whether there was anything to undo. */
  undo(): boolean {
    return this.#engine().undo();
  }

  redo(): boolean {
    return this.#engine().redo();
  }

  /** Starts afresh, and sets the history aside. */
  reset(): void {
    this.#engine().reset();
  }

  /** Goes to the end of a history in `view.overview().setAside`, and sets this one aside. */
  bringBack(branch: number): void {
    this.#engine().bringBack(wholeNumber("branch", branch));
  }

  /** An independent playground with the steps up to `position`, by default the steps so far. */
  fork(position?: number): Playground {
    const engine = this.#engine();
    return new Playground(
      position === undefined
        ? engine.fork()
        : engine.forkAt(engine.branch, this.#checked(position)),
    );
  }

  /** Goes on from where `other` stands, and sets this history aside. */
  adopt(other: Playground): void {
    if (other !== this) this.#engine().adopt(other.#engine());
  }

  /** The whole history, or one that is set aside, as a script that every later release opens. */
  save(branch?: number): string {
    return this.#engine().save(branch === undefined ? undefined : wholeNumber("branch", branch));
  }

  /** The lines of `save()` before the first step. */
  saveHeader(): string {
    return this.#engine().saveHeader();
  }

  /** The lines of `save()` that lead from position `from` to position `to`. */
  saveSteps(from: number, to: number): string {
    return this.#engine().saveSteps(wholeNumber("from", from), wholeNumber("to", to));
  }

  /** Strictly takes the steps that `saveSteps` wrote from this position: all of them, or none. */
  replaySteps(steps: string): void {
    this.#engine().replaySteps(string("steps", steps));
  }

  /** How many steps this history and a branch of `other`, which may be this, begin with alike. */
  sharedSteps(other: Playground, branch: number): number {
    return this.#engine().sharedSteps(other.#engine(), wholeNumber("branch", branch));
  }

  async setLang(lang: Lang): Promise<void> {
    const catalogue = await loadCatalogue(lang);
    this.#live?.setCatalogue(catalogue);
  }

  /** Releases the memory. Steps keep only the fields that have been read. */
  free(): void {
    this.#live?.free();
    this.#live = undefined;
  }

  #checked(position: number): number {
    if (wholeNumber("position", position) <= this.length) return position;
    throw new RangeError(`position must be at most ${this.length}, not ${position}.`);
  }

  #lastStep(text: string): Step {
    const { branch, position } = this.#engine();
    return new Step(new StepSource(this.#engine, branch, position), position - 1, text);
  }
}
