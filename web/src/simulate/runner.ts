import type { ReactiveControllerHost } from "lit";
import type {
  SimulationMoment,
  SimulationRefusal,
  SimulationReport,
  SimulationSettings,
} from "pelscope/simulate";

export type Problem = SimulationRefusal | { type: "failure"; detail: string };

interface Task {
  settings: SimulationSettings;
  moment?: SimulationMoment;
}

/** An order without a task only cancels. */
export interface Order {
  id: number;
  task?: Task;
}

type Result = SimulationReport | string;
export type Answer = { share: number } | { result: Result } | { problem: Problem };

/** Runs one task at a time in a worker. One that is cancelled or fails gives `undefined`. */
export class Runner {
  /** How far the task in hand has got, if there is one. */
  share: number | undefined;
  /** Why the last task failed. */
  problem: Problem | undefined;

  readonly #host: ReactiveControllerHost;
  #worker: Worker | undefined;
  #id = 0;
  #resolve: ((result: Result | undefined) => void) | undefined;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController({ hostDisconnected: () => this.#stop() });
  }

  simulate(settings: SimulationSettings): Promise<SimulationReport | undefined> {
    return this.#start({ settings }) as Promise<SimulationReport | undefined>;
  }

  history(settings: SimulationSettings, moment: SimulationMoment): Promise<string | undefined> {
    return this.#start({ settings, moment }) as Promise<string | undefined>;
  }

  cancel(): void {
    this.#worker?.postMessage({ id: ++this.#id } satisfies Order);
    this.#end();
  }

  #start(task: Task): Promise<Result | undefined> {
    this.#end();
    this.share = 0;
    this.problem = undefined;
    this.#worker ??= this.#spawn();
    this.#worker.postMessage({ id: ++this.#id, task } satisfies Order);
    return new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  #spawn(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Answer & { id: number }>) => {
      if (data.id === this.#id) this.#hear(data);
    };
    worker.onerror = ({ message = "" }) =>
      this.#hear({ problem: { type: "failure", detail: message } });
    return worker;
  }

  #hear(answer: Answer): void {
    if ("result" in answer) this.#end(answer.result);
    else if ("share" in answer) this.share = answer.share;
    else {
      this.problem = answer.problem;
      // After a trap or a failed download, the next task needs a fresh worker.
      if (answer.problem.type === "failure") this.#stop();
      else this.#end();
    }
    this.#host.requestUpdate();
  }

  #stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#end();
  }

  #end(result?: Result): void {
    this.#resolve?.(result);
    this.#resolve = undefined;
    this.share = undefined;
    this.#host.requestUpdate();
  }
}
