// Each feature through the package, on a small input and a large one.
import assert from "node:assert/strict";
import { createPlayground } from "pelscope";
import { exportShell, loadStream } from "pelscope/rebuild";
import { simulate } from "pelscope/simulate";
import {
  allPending,
  CREATE,
  cycle,
  median,
  milliseconds,
  millisecondsAwaiting,
  percentile,
  seeded,
  table,
  times,
} from "./measure.js";
import { withRedis } from "./peers.js";

const SIZES = [100, 100_000];
const ROUNDS = 3;

async function after(script) {
  const pg = await createPlayground();
  pg.runScript(script);
  return pg;
}

/** A terminal's text, with prompts, replies, and IDs from the author's clock. */
function tutorial(commands) {
  const exchange = (n) => `127.0.0.1:6379> XADD orders * item '{"n": ${n}}'
"${1600000000000 + n}-0"
127.0.0.1:6379> XACK orders billing ${1600000000000 + n}-0  # done
(integer) 1`;
  return times(commands / 2, exchange).join("\r\n");
}

/** Each makes its input for a size, and gives the work to time. */
const FEATURES = {
  "Paste a terminal's text, by commands": async (size) => {
    const text = tutorial(size);
    return async () => (await after(text)).free();
  },
  "Load a real stream, by pending entries": async (size) => {
    const reply = await withRedis(async ({ cli }) => {
      cli(["--pipe"], `${allPending(size).join("\r\n")}\r\n`);
      return cli(["--no-raw", "XINFO", "STREAM", "orders", "FULL", "COUNT", "0"]);
    });
    return async () => {
      const pg = await createPlayground({
        history: (await loadStream(reply, { key: "orders" })).history,
      });
      assert.equal(pg.view.stream("orders").groups[0].records, size);
      pg.free();
    };
  },
  "Save and reopen, by pending entries": async (size) => {
    const pg = await after(allPending(size).join("\n"));
    return async () => (await createPlayground({ history: pg.save() })).free();
  },
  "Export a shell script, by pending entries": async (size) => {
    const pg = await after(allPending(size).join("\n"));
    return () => exportShell(pg.save());
  },
  "Compare three modes, by pending entries": async (size) => {
    const pg = await after(allPending(size).join("\n"));
    return () => {
      for (const { script } of pg.view.variants("XNACK orders billing FAIL IDS 1 50-0")) {
        const fork = pg.fork();
        assert.ok(fork.run(script).explanation.length > 0);
        fork.view.rows("orders", 40, 20);
        fork.free();
      }
    };
  },
  "Simulate one policy, by messages": async (messages) => () =>
    simulate({ workload: { messages } }),
};

async function seeking() {
  const random = seeded();
  const acks = () => `XACK orders billing ${random(50_000) + 1}-0`;
  const histories = {
    "Add, read, acknowledge": [CREATE, ...times(33_333, cycle).flat()],
    "50,000 pending, acknowledged at random": [...allPending(50_000), ...times(50_000, acks)],
  };
  const rows = [];
  for (const [name, lines] of Object.entries(histories)) {
    const pg = await after(lines.join("\n"));
    const seeks = times(300, () => milliseconds(() => pg.seek(random(pg.length))));
    rows.push([name, median(seeks), percentile(seeks, 1)]);
    pg.free();
  }
  table("Seeking in 100,000 steps", ["History", "Median ms", "Worst of 300 (target 50)"], rows);
}

export async function features() {
  await seeking();
  const rows = [];
  for (const [name, prepare] of Object.entries(FEATURES)) {
    const row = [name];
    for (const size of SIZES) {
      const work = await prepare(size);
      const rounds = [];
      while (rounds.length < ROUNDS) rounds.push(await millisecondsAwaiting(work));
      row.push(median(rounds));
    }
    rows.push(row);
  }
  table("Features", ["In the package", "ms at 100", "ms at 100,000"], rows);
}
