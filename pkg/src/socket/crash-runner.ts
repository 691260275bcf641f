// Runs the worker for each trial of a crash test. The engine decides when to kill it, and judges.
import { availableParallelism } from "node:os";
import type { CrashTest, Trial } from "../../wasm/core/core.js";
import type { CrashReport } from "../../wasm/types.js";
import { HOST, Sockets } from "./sockets.js";
import { WorkerProcess } from "./worker-process.js";

const POLL_MS = 10;

export interface RunnerOptions {
  /** The worker's program and its arguments. */
  command: string[];
  /** The most workers that run at once. */
  jobs: number;
  /** How long a worker gets to connect. */
  connectMs: number;
  onProgress(done: number, points: number): void;
  onNotice(text: string): void;
}

/** Lets a limited number of tasks through, in order. */
class Turns {
  #free: number;
  readonly #waiting: (() => void)[] = [];

  constructor(count: number) {
    this.#free = count;
  }

  /** Resolves with a function that ends the turn. Calling it twice is harmless. */
  async take(): Promise<() => void> {
    if (--this.#free < 0) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    let isOver = false;
    return () => {
      if (isOver) return;
      isOver = true;
      this.#free++;
      this.#waiting.shift()?.();
    };
  }
}

/** One start of the worker. */
interface Life {
  worker: WorkerProcess;
  /** Why it was killed. It is absent until then. */
  order?: "crash" | "finish" | "neverConnected";
  hasConnected: boolean;
  onConnect(): void;
}

export class CrashRunner {
  readonly #test: CrashTest;
  readonly #options: RunnerOptions;
  /** Starting is what takes the processor. Workers that only wait may be many. */
  readonly #starts = new Turns(availableParallelism() + 1);
  readonly #workers = new Set<WorkerProcess>();
  #stopped: Error | undefined;

  constructor(test: CrashTest, options: RunnerOptions) {
    this.#test = test;
    this.#options = options;
  }

  /** Rejects with a diagnosis if the worker cannot be tested. No worker is left running. */
  async run(): Promise<CrashReport> {
    await this.#trial(undefined);
    const { points } = this.#test;
    let [next, done] = [0, 0];
    const job = async () => {
      while (next < points && !this.#stopped) {
        await this.#trial(next++).catch((error: Error) => this.stop(error));
        if (!this.#stopped) this.#options.onProgress(++done, points);
      }
    };
    await Promise.all(Array.from({ length: Math.min(this.#options.jobs, points) }, job));
    if (this.#stopped) throw this.#stopped;
    return this.#test.report();
  }

  /** Kills every worker before it returns. `run` then rejects with `reason`. */
  stop(reason: Error): void {
    this.#stopped ??= reason;
    for (const worker of this.#workers) worker.kill();
  }

  async #trial(point: number | undefined): Promise<void> {
    let life: Life | undefined;
    const poll = () => {
      if (!life || life.order) return;
      const order = trial.poll(performance.now());
      if (order === "wait") return;
      life.order = order;
      life.worker.kill();
    };
    const sockets = new Sockets({
      open: () => {
        life?.onConnect();
        return trial.open();
      },
      receive: (connection, bytes, unsent) => {
        if (!life?.order) trial.receive(connection, bytes, unsent, performance.now());
        poll();
      },
      end: (connection) => trial.close(connection),
      close: (connection) => trial.close(connection),
      notice: this.#options.onNotice,
    });
    const trial = this.#test.trial(point, sockets);
    const timer = setInterval(poll, POLL_MS);
    try {
      const url = `redis://${HOST}:${await sockets.listen(0)}`;
      const live = () => this.#live(trial, url, (started) => (life = started));
      if ((await live()) === "crash") {
        life = undefined;
        trial.restart();
        await live();
      }
      const problem = point === undefined && trial.problem();
      if (problem) throw diagnosis(problem, trial, life);
      this.#test.finish(trial);
    } finally {
      clearInterval(timer);
      await sockets.close();
      trial.free();
    }
  }

  /** Runs the worker until the trial has it killed. */
  async #live(trial: Trial, url: string, onStart: (life: Life) => void): Promise<Life["order"]> {
    const endTurn = await this.#starts.take();
    try {
      if (this.#stopped) throw this.#stopped;
      const onLine = (line: string) => trial.printed(line, performance.now());
      const worker = new WorkerProcess(this.#options.command, url, onLine);
      const giveUp = () => {
        life.order = "neverConnected";
        worker.kill();
      };
      const timer = setTimeout(giveUp, this.#options.connectMs);
      const onConnect = () => {
        life.hasConnected = true;
        clearTimeout(timer);
        endTurn();
      };
      const life: Life = { worker, hasConnected: false, onConnect };
      this.#workers.add(worker);
      onStart(life);
      const ending = await worker.ended;
      clearTimeout(timer);
      this.#workers.delete(worker);
      const problem = this.#problem(trial, life, ending);
      if (problem) throw diagnosis(problem, trial, life);
      return life.order;
    } finally {
      endTurn();
    }
  }

  #problem(trial: Trial, { order, hasConnected }: Life, ending: string): string | undefined {
    const neverConnected = "It must connect to the address in the variable REDIS_URL.";
    const point = trial.crashPoint();
    const worker = point ? `After a crash ${point}, the restarted worker` : "The worker";
    if (this.#stopped) {
      const { message } = this.#stopped;
      if (!hasConnected) return `${message} The worker never connected. ${neverConnected}`;
      return `${message} ${trial.problem() ?? ""}`.trim();
    }
    if (order === "neverConnected") {
      const time = `${this.#options.connectMs / 1000} s`;
      const slow = "If it needs longer to start, raise --patience above that.";
      return `${worker} never connected in ${time}. ${neverConnected} ${slow}`;
    }
    if (order) return undefined;
    const advice = hasConnected ? "A worker must run until it is stopped." : "It never connected.";
    const alone = this.#test.points ? " If two of it cannot run at once, give --jobs 1." : "";
    return `${worker} ${ending}. ${advice}${alone}`;
  }
}

function diagnosis(problem: string, trial: Trial, life: Life | undefined): Error {
  const actions = life?.hasConnected && trial.lastActions();
  const errors = life?.worker.errors.trimEnd();
  const lines = [problem, actions, errors && `Its standard error ends with:\n${errors}`];
  return new Error(lines.filter(Boolean).join("\n"));
}
