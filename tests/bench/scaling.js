// What each family of commands costs on a large stream, against a small one.
import assert from "node:assert/strict";
import { createPlayground } from "pelscope";
import { allPending, median, milliseconds, seeded, table, times } from "./measure.js";

const SIZES = [1000, 1_000_000];
const CALLS = 400;
const ROUNDS = 9;

/** `id` is a different pending entry each time; `n` counts the calls. */
const FAMILIES = {
  XADD: () => "XADD orders * item mug",
  "XADD MAXLEN": (_id, _n, size) => `XADD orders MAXLEN ${size} * item mug`,
  XLEN: () => "XLEN orders",
  XRANGE: (id) => `XRANGE orders ${id} + COUNT 5`,
  XREVRANGE: (id) => `XREVRANGE orders ${id} - COUNT 5`,
  XREAD: (id) => `XREAD COUNT 5 STREAMS orders ${id}`,
  "XREADGROUP >": () => "XREADGROUP GROUP audit bob COUNT 1 STREAMS orders >",
  "XREADGROUP history": (id) => `XREADGROUP GROUP billing alice COUNT 1 STREAMS orders ${id}`,
  "XREADGROUP CLAIM": () => "XREADGROUP GROUP billing bob COUNT 1 CLAIM 0 STREAMS orders >",
  XACK: (id) => `XACK orders billing ${id}`,
  XNACK: (id) => `XNACK orders billing FAIL IDS 1 ${id}`,
  XCLAIM: (id) => `XCLAIM orders billing bob 0 ${id}`,
  XAUTOCLAIM: (id) => `XAUTOCLAIM orders billing bob 0 ${id} COUNT 1`,
  "XPENDING summary": () => "XPENDING orders billing",
  "XPENDING range": (id) => `XPENDING orders billing ${id} + 5`,
  XDEL: (id) => `XDEL orders ${id}`,
  XDELEX: (id) => `XDELEX orders DELREF IDS 1 ${id}`,
  XACKDEL: (id) => `XACKDEL orders billing KEEPREF IDS 1 ${id}`,
  XTRIM: (_id, n) => `XTRIM orders MINID ${n + 2}`,
  XINFO: (_id, n) =>
    ["XINFO STREAM orders", "XINFO GROUPS orders", "XINFO STREAM orders FULL"][n % 3],
  XGROUP: (id) => `XGROUP SETID orders audit ${id}`,
};

export async function scaling() {
  const bases = [];
  for (const size of SIZES) {
    const pg = await createPlayground();
    pg.runScript([...allPending(size), "XGROUP CREATE orders audit 0"].join("\n"));
    bases.push({ size, pg });
  }
  const random = seeded();

  const scattered = (size) => random(size);
  const inOrder = (size, taken) => size / 2 + taken;

  // Each round is on a new fork, so every node that it writes to is copied first.
  function microseconds({ size, pg }, command, pick) {
    const ids = new Set();
    while (ids.size < CALLS) ids.add(`${pick(size, ids.size) + 1}-0`);
    const lines = [...ids].map((id, n) => command(id, n, size));
    const fork = pg.fork();
    const ms = milliseconds(() => {
      for (const line of lines) assert.ok(!fork.run(line).text.startsWith("(error)"), line);
    });
    fork.free();
    return (ms * 1000) / CALLS;
  }

  const rows = Object.entries(FAMILIES).map(([name, command]) => {
    const [[small, large], [smallInOrder, largeInOrder]] = [scattered, inOrder].map((pick) => {
      const rounds = times(ROUNDS, () => bases.map((base) => microseconds(base, command, pick)));
      return SIZES.map((_, at) => median(rounds.map((round) => round[at])));
    });
    return [name, small, large, large / small, largeInOrder / smallInOrder];
  });
  for (const { pg } of bases) pg.free();
  table(
    "Scaling",
    ["Family", "µs at 1,000", "µs at 1,000,000", "Ratio (target 3)", "Ratio, IDs in order"],
    rows,
  );
}
