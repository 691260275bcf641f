// `pelscope/server`, `pelscope listen` and `pelscope crash-test`.
import { once } from "node:events";
import { join } from "node:path";
import {
  here,
  ioredisFor,
  runProgram,
  serverFor,
  startListen,
  startProgram,
  startRedis,
} from "../socket/support.js";
import { CLI, ROOT } from "../support.js";
import { CREATE, cycle, median, millisecondsAwaiting, table, times } from "./measure.js";

const RUNS = 5;
const CYCLES = 10_000;
const PIPELINED = 100;

/** The median of several runs. `measure` gets what a test would, to stop what it starts. */
async function medianOf(measure) {
  const results = [];
  for (let run = 0; run < RUNS; run++) {
    const ends = [];
    results.push(await measure({ after: (end) => ends.unshift(end) }));
    for (const end of ends) await end();
  }
  return median(results);
}

const FIRST_LISTEN = `
  const start = performance.now();
  const server = await (await import("pelscope/server")).listen();
  console.log(performance.now() - start);
  await server.close();`;

async function readiness() {
  const node = [process.execPath, "--input-type=module"];
  const inTest = async () =>
    Number((await runProgram(node, { input: FIRST_LISTEN, cwd: ROOT })).stdout);
  const firstLine = (args) => (t) =>
    millisecondsAwaiting(() =>
      once(startProgram(t, [process.execPath, ...args]).child.stdout, "data"),
    );
  table(
    "Time until the server is ready",
    ["From", "ms"],
    [
      ["importing pelscope/server, in a fresh process", await medianOf(inTest)],
      ["starting `pelscope listen`", await medianOf(firstLine([CLI, "listen"]))],
      ["starting Node alone, for comparison", await medianOf(firstLine(["-p", "1"]))],
    ],
  );
}

/** Commands a second, sent `batch` at a time. */
async function rate(t, url, batch) {
  const redis = ioredisFor(t, url);
  const call = (words) => redis.call(...words);
  await call(CREATE.split(" "));
  const commands = times(CYCLES, cycle).flatMap((lines) => lines.map((line) => line.split(" ")));
  const ms = await millisecondsAwaiting(async () => {
    for (let at = 0; at < commands.length; at += batch) {
      if (batch === 1) await call(commands[at]);
      else await redis.pipeline(commands.slice(at, at + batch).map((it) => ["call", ...it])).exec();
    }
  });
  return (commands.length / ms) * 1000;
}

async function rates() {
  const servers = {
    "Redis 8.8 on loopback": (t) => startRedis(t),
    "pelscope/server, in the client's process": async (t) => (await serverFor(t, {})).url,
    "pelscope listen": async (t) => (await startListen(t)).url,
  };
  const rows = [];
  for (const [name, start] of Object.entries(servers)) {
    const measure = (batch) => medianOf(async (t) => rate(t, await start(t), batch));
    const [single, piped] = [await measure(1), await measure(PIPELINED)];
    const [, realSingle = single, , realPiped = piped] = rows[0] ?? [];
    rows.push([name, single, single / realSingle, piped, piped / realPiped]);
  }
  const head = ["Server", "One at a time", "× Redis", `Pipelines of ${PIPELINED}`, "× Redis"];
  table("XADD, XREADGROUP and XACK through ioredis, in commands a second", head, rows);
}

async function crashTests() {
  const flags = ["--json", "--setup", join(ROOT, "docs/workers/orders.redis"), "--"];
  const rows = [];
  for (const habit of ["sound", "ack-first", "noack", "own-history", "ack-before-dead-letter"]) {
    const worker = [process.execPath, here("worker.mjs"), habit];
    const start = performance.now();
    const { stdout } = await runProgram([process.execPath, CLI, "crash-test", ...flags, ...worker]);
    const { points, findings } = JSON.parse(stdout);
    rows.push([habit, points, findings[0]?.kind ?? "", (performance.now() - start) / 1000]);
  }
  const head = ["Worker", "Crash points", "Worst finding", "Seconds"];
  table("crash-test of an ioredis worker, with three entries", head, rows);
}

export async function socket() {
  await readiness();
  await rates();
  await crashTests();
}
