// Cycles a second, beside the peers. Rounds alternate, so that a busy moment hits all alike.
import assert from "node:assert/strict";
import { createPlayground } from "pelscope";
import {
  CREATE,
  cycle,
  median,
  milliseconds,
  millisecondsAwaiting,
  table,
  times,
} from "./measure.js";
import { burnerMilliseconds, withRedis } from "./peers.js";

const CYCLES = 100_000;
const REDIS_CYCLES = 20_000;
const ROUNDS = 5;

export async function throughput() {
  // Through a buffer, so that the lines are flat strings, as those read from a file are.
  const script = Buffer.from(times(CYCLES, cycle).flat().join("\n")).toString();
  const lines = script.split("\n");
  const rates = { run: [], redis: [], script: [], scriptRead: [], burner: [] };
  const note = (name, cycles, ms) => rates[name].push((cycles / ms) * 1000);

  async function ours(name, work) {
    const pg = await createPlayground();
    pg.run(CREATE);
    note(
      name,
      CYCLES,
      milliseconds(() => work(pg)),
    );
    assert.equal(pg.view.stream("orders").groups[0].tally.acknowledged, CYCLES);
    pg.free();
  }

  await withRedis(async ({ call }) => {
    for (let round = 0; round < ROUNDS; round++) {
      await ours("run", (pg) =>
        lines.reduce((length, line) => length + pg.run(line).text.length, 0),
      );
      await ours("script", (pg) => pg.runScript(script));
      await ours("scriptRead", (pg) =>
        pg.runScript(script).reduce((length, step) => length + step.text.length, 0),
      );
      await call("FLUSHALL");
      await call(CREATE);
      const ms = await millisecondsAwaiting(async () => {
        for (const line of lines.slice(0, REDIS_CYCLES * 3)) await call(line);
      });
      note("redis", REDIS_CYCLES, ms);
      note("burner", CYCLES, burnerMilliseconds(CYCLES));
    }
  });

  const row = (what, ours, peer, theirs, target) => {
    const [a, b] = [median(rates[ours]), median(rates[theirs])];
    return [what, a, peer, b, a / b, target];
  };
  table(
    "Throughput",
    ["Call", "Cycles/s", "Peer", "Cycles/s", "Ratio", "Target"],
    [
      row("`run()`, `text` read", "run", "Redis 8.8.0", "redis", 20),
      row("`runScript()`", "script", "burner-redis", "burner", 2),
      row("`runScript()`, every `text` read", "scriptRead", "burner-redis", "burner", 1),
    ],
  );
}
