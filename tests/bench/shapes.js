// Inputs of the shapes that people bring, each at n and 10n. A cost that follows its job grows
// about ten times, and one that should not depend on n stays near 1.
import { createPlayground } from "pelscope";
import { simulate } from "pelscope/simulate";
import { loadCore } from "../../pkg/dist/load.js";
import { oddPastes } from "../odd-pastes.js";
import {
  allPending,
  CREATE,
  cycle,
  median,
  milliseconds,
  millisecondsAwaiting,
  seeded,
  table,
  times,
} from "./measure.js";

const ROUNDS = 3;
const adds = (count) => times(count, (n) => `XADD orders ${n + 1}-0 item mug`);
const groups = (count) => times(count, (n) => `XGROUP CREATE orders g${n} 0 MKSTREAM`);
const largeValues = (count) => times(count, () => `XADD orders * body ${"x".repeat(100_000)}`);

/** The time of `work` on a playground that has run `lines`. */
async function after(lines, work) {
  const pg = await createPlayground();
  const steps = pg.runScript(lines.join("\n"));
  const ms = milliseconds(() => work(pg, steps));
  pg.free();
  return ms;
}

const undo = (pg) => pg.undo();
const reading = (field, order) => (n) =>
  after([CREATE, ...times(n / 3, cycle).flat()], (_, steps) => {
    for (const index of order(steps.length)) steps[index][field];
  });
const forwards = (count) => times(count, (n) => n);
const backwards = (count) => forwards(count).reverse();
const atRandom = (count) => times(count, seeded().bind(null, count));
const simulating = (workload, policy = {}) =>
  millisecondsAwaiting(() => simulate({ workload, policies: [policy] }));

/** Each is its smaller n, and what gives the milliseconds for an n. */
const SHAPES = {
  "XTRIM of 100,000 unread entries, by groups": [
    100,
    (n) =>
      after([...groups(n), ...adds(100_000)], (pg) => pg.run("XTRIM orders MAXLEN 0").explanation),
  ],
  "100 rounds of undo and a command, by values of 100 kB": [
    20,
    (n) => after(largeValues(n), (pg) => times(100, () => pg.undo() && pg.run("PING"))),
  ],
  "Undo after 500 XPENDING IDLE polls, by pending entries": [
    2000,
    (n) =>
      after(
        [...allPending(n), ...times(500, () => "XPENDING orders billing IDLE 60000 - + 10")],
        undo,
      ),
  ],
  "Undo after 500 capped XADDs, by groups": [
    100,
    (n) => after([...groups(n), ...times(500, () => "XADD orders MAXLEN 10 * a b")], undo),
  ],
  "Every `text` forwards, by steps": [9000, reading("text", forwards)],
  "Every `text` backwards, by steps": [9000, reading("text", backwards)],
  "Every `text` at random, by steps": [9000, reading("text", atRandom)],
  "Every `events` forwards, by steps": [900, reading("events", forwards)],
  "Every `events` backwards, by steps": [900, reading("events", backwards)],
  "Every `events` at random, by steps": [300, reading("events", atRandom)],
  "Waking readers, by readers": [
    1000,
    (n) =>
      after(
        times(n, (i) => `:client c${i}\nXREAD BLOCK 0 STREAMS orders $`),
        (pg) => pg.run("XADD orders * a b"),
      ),
  ],
  "A clock move that expires IDMP producers, by producers": [
    1000,
    (n) =>
      after(
        times(n, (i) => `XADD orders IDMP p${i} m * a b\n:advance 1ms`),
        (pg) => pg.advance(3_600_000),
      ),
  ],
  "A clock move that wakes CLAIM readers, by keys": [
    100,
    (n) =>
      after(
        times(
          n,
          (i) => `:client c${i}
        XADD k${i} 1-0 a b
        XGROUP CREATE k${i} g 0
        XREADGROUP GROUP g a STREAMS k${i} >
        XREADGROUP GROUP g b BLOCK 0 CLAIM ${1000 + i} STREAMS k${i} >`,
        ),
        (pg) => pg.advance(60_000),
      ),
  ],
  "A clock move past a CLAIM reader that finds nothing, by the keys that it reads": [
    100,
    (n) =>
      after(
        [
          ...times(n, (i) => `XGROUP CREATE k${i} g 0 MKSTREAM`),
          `XREADGROUP GROUP g c BLOCK 0 CLAIM 1000 STREAMS ${times(n, (i) => `k${i}`).join(" ")}${" >".repeat(n)}`,
        ],
        (pg) => pg.advance(60_000),
      ),
  ],
  "The slowest paste that repeats one oddity, by repeats": [
    10_000,
    async (n) => {
      const each = [];
      for (const paste of oddPastes(n)) each.push(await after([], (pg) => pg.runScript(paste)));
      return Math.max(...each);
    },
  ],
  "Simulating KEEPREF with a slow group and failures, by messages": [
    3000,
    (messages) =>
      simulating(
        { messages, failurePercent: 10, groups: [{}, { name: "slow", workers: 1 }] },
        { ack: "keepref" },
      ),
  ],
  "Simulating 10,000 messages, by mostly idle workers (n is 4, and 10n is 200)": [
    4,
    (n) => simulating({ messages: 10_000, groups: [{ workers: n === 4 ? 4 : 200 }] }),
  ],
};

/** Wasm memory never shrinks, so what a freed playground gives back shows as no growth. */
async function memoryAfterOpenings() {
  const { memory } = await (await loadCore()).default();
  const script = adds(1_000_000).join("\n");
  const sizes = [];
  while (sizes.length < 5) {
    const pg = await createPlayground();
    pg.runScript(script);
    pg.free();
    sizes.push(memory.buffer.byteLength / 1e6);
  }
  table(
    "Opening a million entries again",
    ["MB after the first time", "MB after the fifth"],
    [[sizes[0], sizes[4]]],
  );
}

export async function shapes() {
  const rows = [];
  for (const [name, [n, measure]] of Object.entries(SHAPES)) {
    const medians = [];
    for (const size of [n, 10 * n]) {
      const rounds = [];
      while (rounds.length < ROUNDS) rounds.push(await measure(size));
      medians.push(median(rounds));
    }
    rows.push([name, n, ...medians, medians[1] / medians[0]]);
  }
  table("Shapes", ["Shape", "n", "ms at n", "ms at 10n", "Ratio"], rows);
  await memoryAfterOpenings();
}
