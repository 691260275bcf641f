// A real stream, from its capture to its findings, at two sizes.
import assert from "node:assert/strict";
import { createPlayground } from "pelscope";
import { capture } from "pelscope/capture";
import { diagnose, repair } from "pelscope/diagnose";
import { loadStream } from "pelscope/rebuild";
import { startRedis } from "../redis/support.js";
import { median, millisecondsAwaiting, table } from "./measure.js";

/** Entries, and pending entries. */
const SIZES = [
  [1_000_000, 10_000],
  [10_000_000, 100_000],
];
const ROUNDS = 3;

/** Leaves one entry in a hundred pending, each with a delivery time of its own. */
const ADD_SOME = `
  for n = ARGV[1] + 1, ARGV[1] + 100000 do
    redis.call("XADD", "orders", n .. "-0", "item", "mug")
    if n % 100 == 0 then
      redis.call("XCLAIM", "orders", "billing", "worker-" .. n % 4100, 0, n .. "-0", "FORCE", "IDLE", n / 100)
    end
  end`;

async function measure(entries, pending) {
  let stop;
  const { url, redis, send } = await startRedis({ after: (end) => (stop = end) });
  try {
    await send("XGROUP CREATE orders billing 0 MKSTREAM");
    for (let added = 0; added < entries; added += 100_000) await redis.eval(ADD_SOME, 0, added);
    await send(`XGROUP SETID orders billing $ ENTRIESREAD ${entries}`);
    await send(`XTRIM orders MAXLEN ${entries * 0.9}`);

    let text, pg, findings;
    const stages = {
      Capture: async () => {
        text = await capture(url, "orders");
      },
      Load: async () => {
        pg = await createPlayground({ history: (await loadStream(text)).history });
        assert.equal(pg.view.stream("orders").groups[0].records, pending);
      },
      Diagnose: async () => {
        ({ findings } = await diagnose(pg));
        assert.deepEqual([findings.length, findings[0].count], [1, pending / 10]);
      },
      "Rehearse the fix, and make the repair": async () => {
        pg.runScript(findings[0].fix.join("\n"));
        assert.deepEqual((await repair(pg)).commands, findings[0].fix);
      },
    };
    const times = Object.entries(stages).map(([name]) => [name, []]);
    for (let round = 0; round < ROUNDS; round++) {
      for (const [name, all] of times) all.push(await millisecondsAwaiting(stages[name]));
      pg.free();
    }
    return times.map(([name, all]) => [name, median(all)]);
  } finally {
    await stop();
  }
}

export async function incident() {
  const [small, large] = [await measure(...SIZES[0]), await measure(...SIZES[1])];
  const head = SIZES.map((size) => `${size[0].toLocaleString("en")} entries, 1% pending`);
  const rows = small.map(([name, ms], index) => [name, ms, large[index][1]]);
  table("A real stream, in ms", ["Stage", ...head], rows);
}
