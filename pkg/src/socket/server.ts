import { writeFile } from "node:fs/promises";
import { clearTimeout, setImmediate, setTimeout } from "node:timers";
import type * as Tools from "../../wasm/core/core.js";
import { Playground, wholeNumber } from "../playground.js";
import { historyLink, USUAL_PAGE } from "./history-link.js";
import { ServedPlayground } from "./served-playground.js";
import { HOST, Sockets, warn } from "./sockets.js";

/** Under the five seconds that Jest and Vitest give a test, so that the reason gets printed. */
const BLOCKED_TIMEOUT_MS = 4000;
/** The most that `setTimeout` takes. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A Redis server on 127.0.0.1, whose commands go into a playground's history. */
export class Server {
  /** Its history, views and explanations. Commands that you run here reach the clients too. */
  readonly playground: Playground;
  readonly #engine: Tools.Engine;
  readonly #core: Tools.SocketServer;
  readonly #sockets: Sockets;
  #port = 0;
  /** The wall time that the clock has followed so far. A manual clock has none. */
  #wallTime: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #timerTime = Number.POSITIVE_INFINITY;
  /** One check for each `untilBlocked` that waits. */
  readonly #checks = new Set<() => void>();
  #closing: Promise<void> | undefined;

  /** @internal Use `listen`. */
  constructor(tools: typeof Tools, engine: Tools.Engine, wallTime: number | undefined) {
    this.#engine = engine;
    this.#wallTime = wallTime;
    this.playground = new ServedPlayground(engine, (change) => this.#share(change));
    this.#sockets = new Sockets({
      open: () => this.#core.open(),
      receive: (id, bytes, unsent) =>
        this.#call(() => this.#core.receive(engine, id, bytes, unsent)),
      end: (id, unsent) => this.#call(() => this.#core.end(engine, id, unsent)),
      close: (id) => this.#call(() => this.#core.close(engine, id)),
      notice: warn,
    });
    this.#core = new tools.SocketServer(engine, this.#sockets);
  }

  /** @internal */
  async start(port: number): Promise<void> {
    this.#port = await this.#sockets.listen(port);
  }

  get port(): number {
    return this.#port;
  }

  /** `redis://127.0.0.1:PORT` */
  get url(): string {
    return `redis://${HOST}:${this.#port}`;
  }

  /** The names of the clients that wait in a blocking read. */
  get blocked(): string[] {
    return this.#call(() => this.#core.blocked(this.#engine));
  }

  /** False once the history is full. The server still answers, but `playground` stays behind. */
  get recording(): boolean {
    return this.#core.isRecording;
  }

  /** Moves the clock, and answers the clients whose waits end on the way. */
  async advance(ms: number): Promise<void> {
    this.#call(() => this.#core.advance(this.#engine, wholeNumber("ms", ms)));
    await new Promise((resolve) => setImmediate(resolve));
  }

  /** Waits until that many clients are blocked. After `timeout` ms it rejects, and says why. */
  async untilBlocked(clients = 1, { timeout = BLOCKED_TIMEOUT_MS } = {}): Promise<void> {
    wholeNumber("clients", clients);
    const blocked = () => this.#core.blocked(this.#engine).length;
    const isReached = await new Promise<boolean>((resolve) => {
      const end = (result: boolean) => {
        clearTimeout(timer);
        this.#checks.delete(check);
        resolve(result);
      };
      const check = () => {
        if (this.#closing) end(false);
        else if (blocked() >= clients) end(true);
      };
      const timer = setTimeout(end, Math.min(timeout, LONGEST_TIMER_MS), false);
      this.#checks.add(check);
      check();
    });
    if (isReached) return;
    const when = this.#closing ? "When the server closed" : `After ${timeout} ms`;
    const count = `${blocked()} of ${clients} clients were blocked`;
    throw new Error(`${when}, ${count}.\n${this.#core.lastActions(this.#engine)}`);
  }

  /** An address that opens the history in the page. By default it is where `npx pelscope` serves. */
  link(page: string = USUAL_PAGE): Promise<string> {
    return historyLink(this.playground.save(), this.playground.length, page);
  }

  /** Writes the history to a file that the page and `pelscope run` open. */
  save(file: string | URL): Promise<void> {
    return writeFile(file, this.playground.save());
  }

  /** Drops every connection, and frees the port. `playground` can still be read. */
  close(): Promise<void> {
    this.#closing ??= this.#sockets.close();
    this.#wallTime = undefined;
    clearTimeout(this.#timer);
    for (const check of this.#checks) check();
    return this.#closing;
  }

  /** @internal Moves a wall clock to the present. */
  followWall(): void {
    this.#call(() => {});
  }

  /** @internal The first step that has been replaced since the last call, if any has. */
  takeRewritten(): number | undefined {
    return this.#core.takeRewritten();
  }

  #share<Result>(change: () => Result): Result {
    return this.#call(() => {
      if (!this.recording) throw new Error("The history is full. Send commands through a client.");
      this.#core.catchUp(this.#engine);
      const result = change();
      this.#core.catchUp(this.#engine);
      return result;
    });
  }

  /** Makes a call at the present time, and then looks at what has changed. */
  #call<Result>(call: () => Result): Result {
    // This throws a clear error if the playground has been freed.
    const engine = Playground.engineOf(this.playground);
    if (this.#wallTime !== undefined) {
      const now = Date.now();
      if (now > this.#wallTime) this.#core.advance(engine, now - this.#wallTime);
      this.#wallTime = now;
    }
    const result = call();
    this.#setTimer();
    for (const check of this.#checks) check();
    return result;
  }

  /** A timer that fires too early does no harm, so only an earlier deadline replaces it. */
  #setTimer(): void {
    if (this.#wallTime === undefined) return;
    const ms = this.#core.msToDeadline(this.#engine);
    if (ms === undefined || this.#wallTime + ms >= this.#timerTime) return;
    clearTimeout(this.#timer);
    this.#timerTime = this.#wallTime + ms;
    const fire = () => {
      this.#timerTime = Number.POSITIVE_INFINITY;
      this.followWall();
    };
    this.#timer = setTimeout(fire, Math.min(ms, LONGEST_TIMER_MS));
  }
}
