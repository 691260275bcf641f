// Real servers for a test to use. `scripts/with servers` installs them.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { Redis } from "ioredis";
import { folderWith, ROOT, run } from "../support.js";

export const SERVERS = {
  "redis-7.0": "redis-7.0.12",
  "redis-7.2": "redis-7.2.11",
  "redis-7.4": "redis-7.4.7",
  "redis-8.6": "redis-8.6.2",
  "redis-8.8": "redis-8.8.0",
  "valkey-9.1": "valkey-9.1.0",
};
export const START = 1_800_000_000_000;

const FOLDER = folderWith();
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pelscope");
export const programOf = (server, name) => join(CACHE, SERVERS[server], "bin", name);

export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

export async function until(condition) {
  while (!(await condition())) await setTimeout(20);
}

let clockLibrary;

/** The conformance tests' library, with which a server reads its clock from a file. */
function frozenClock() {
  if (!clockLibrary) {
    clockLibrary = join(FOLDER, "clock.so");
    run(ROOT, ["cc", "-shared", "-fPIC", "-o", clockLibrary, "tests/conformance/src/live/clock.c"]);
  }
  return { LD_PRELOAD: clockLibrary, PELSCOPE_CLOCK: "clock" };
}

/** A server that runs until `t` ends. If `frozen`, its clock moves only with `advance`. */
export async function startRedis(t, { server = "redis-8.8", args = [], frozen = false } = {}) {
  const [folder, port] = [mkdtempSync(join(FOLDER, "server-")), await freePort()];
  writeFileSync(join(folder, "clock"), "");
  let now = START;
  const advance = (ms) => {
    now += ms;
    const clocks = BigUint64Array.from([now, now - START + 1, now], BigInt);
    writeFileSync(join(folder, "clock"), clocks, { flag: "r+" });
  };
  advance(0);
  const child = spawn(
    programOf(server, "redis-server"),
    ["--port", port, "--bind", "127.0.0.1", "--save", "", "--jemalloc-bg-thread", "no", ...args],
    { cwd: folder, env: { ...process.env, ...(frozen && frozenClock()) } },
  );
  const exited = once(child, "exit");
  let redis;
  t.after(() => {
    redis?.disconnect();
    return child.kill("SIGKILL") && exited;
  });
  await new Promise((resolve, reject) => {
    let log = "";
    child.stdout.on("data", (chunk) => {
      log += chunk;
      if (log.includes("Ready to accept")) resolve();
    });
    exited.then(() => reject(new Error(`${server} ended: ${log}`)), reject);
  });
  redis = new Redis(port, "127.0.0.1");
  /** Runs a command whose first words have no space in them. */
  const send = (line, ...more) => redis.call(...line.split(" "), ...more);
  const address = ["-h", "127.0.0.1", "-p", String(port)];
  return { server, port, url: `redis://127.0.0.1:${port}`, address, redis, send, advance };
}

/** Two nodes of a cluster. The second has every slot. */
export async function startCluster(t) {
  const bus = [await freePort(), await freePort()];
  const argsFor = (port) => ["--cluster-enabled", "yes", "--cluster-port", port];
  const nodes = await Promise.all(bus.map((port) => startRedis(t, { args: argsFor(port) })));
  await nodes[1].send("CLUSTER ADDSLOTSRANGE 0 16383");
  await nodes[0].send("CLUSTER MEET 127.0.0.1", nodes[1].port, bus[1]);
  for (const node of nodes)
    await until(async () => /state:ok/.test(await node.send("CLUSTER INFO")));
  return nodes;
}

/** Runs a program to its end, whatever its status. */
export function finish([program, ...args], { input = "", env = {} } = {}) {
  return new Promise((resolve) => {
    const options = { env: { ...process.env, ...env }, maxBuffer: Infinity };
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}
