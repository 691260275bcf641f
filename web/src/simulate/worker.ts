import { historyAt, type SimulationRefusal, simulate } from "pelscope/simulate";
import type { Answer, Order } from "./runner.js";

let current: AbortController | undefined;

// Each order ends the one before it.
self.onmessage = async ({ data: { id, task } }: MessageEvent<Order>) => {
  current?.abort();
  if (!task) return;
  current = new AbortController();
  const answer = (message: Answer) => self.postMessage({ id, ...message });
  const options = { signal: current.signal, onProgress: (share: number) => answer({ share }) };
  try {
    const { settings, moment } = task;
    const work = moment ? historyAt(settings, moment, options) : simulate(settings, options);
    answer({ result: await work });
  } catch (error) {
    if (options.signal.aborted) return;
    const refusal = error instanceof RangeError && (error.cause as SimulationRefusal | undefined);
    answer({ problem: refusal || { type: "failure", detail: String(error) } });
  }
};
