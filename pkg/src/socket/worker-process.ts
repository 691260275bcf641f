import { type ChildProcessByStdio, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";

/** How much of the end of standard error is kept for a diagnosis. */
const ERROR_CHARACTERS = 1500;
/** A process that has left the group can hold the pipes open for ever. */
const PIPES_MS = 1000;

/** A worker, in a process group of its own. */
export class WorkerProcess {
  /** Resolves when it has ended and its output has been read, with a phrase on how it ended. */
  readonly ended: Promise<string>;
  /** The end of what it wrote to standard error. */
  errors = "";
  readonly #child: ChildProcessByStdio<null, Readable, Readable>;
  #isKilled = false;

  constructor([program, ...args]: string[], url: string, onLine: (line: string) => void) {
    // Python would otherwise hold `done` lines back, and lose them when it is killed.
    const env = { ...process.env, REDIS_URL: url, PYTHONUNBUFFERED: "1" };
    const child = spawn(program, args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    this.#child = child;
    createInterface(child.stdout).on("line", onLine);
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.errors = (this.errors + text).slice(-ERROR_CHARACTERS);
    });
    child.on("exit", () => {
      this.kill();
      const closePipes = () => [child.stdout.destroy(), child.stderr.destroy()];
      setTimeout(closePipes, PIPES_MS).unref();
    });
    this.ended = new Promise((resolve) => {
      child.on("error", (error) => resolve(`could not be started (${error.message})`));
      child.on("close", (status, signal) =>
        resolve(`exited by itself, with ${signal ?? `status ${status}`}`),
      );
    });
  }

  /** Ends the whole group at once, as a power cut would. */
  kill(): void {
    if (this.#isKilled || this.#child.pid === undefined) return;
    this.#isKilled = true;
    try {
      process.kill(-this.#child.pid, "SIGKILL");
    } catch {
      // The group has no process left.
    }
  }
}
