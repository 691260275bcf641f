// For tests that connect real clients to servers of their own.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import Redis from "ioredis";
import { listen } from "pelscope/server";
import { CLI, ROOT } from "../support.js";

const cache = (path) => {
  if (!process.env.PELSCOPE_CACHE) throw new Error("Run this with make, which installs its needs.");
  return join(process.env.PELSCOPE_CACHE, path);
};
/** Python with redis-py and FastStream. */
export const python = () => cache("faststream-0.7.8/bin/python");
export const here = (path) => join(ROOT, "tests/socket", path);

/** A server that lasts until test `t` ends. */
export async function serverFor(t, options = { clock: "manual" }) {
  const server = await listen(options);
  t.after(() => server.close());
  return server;
}

export function ioredisFor(t, url, options) {
  const redis = new Redis(url, options);
  // The server may close first.
  redis.on("error", () => {});
  t.after(() => redis.disconnect());
  return redis;
}

/** Runs a program without blocking this process, in which its server may live. */
export function runProgram([program, ...args], { env, input, cwd } = {}) {
  return new Promise((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 26 };
    const child = execFile(program, args, options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.on("error", () => {}).end(input);
  });
}

/** Runs a program until test `t` ends. Its `lines` grow as it prints. */
export function startProgram(t, [program, ...args], env) {
  const child = spawn(program, args, { env: { ...process.env, ...env } });
  const started = { child, lines: [], errors: "", exited: once(child, "close") };
  createInterface(child.stdout).on("line", (line) => started.lines.push(line));
  child.stderr.on("data", (text) => (started.errors += text));
  t.after(() => child.kill("SIGKILL") && started.exited);
  return started;
}

/** Waits for a truthy result, and gives it. */
export async function until(condition) {
  for (let tries = 0; tries < 6000; tries++) {
    const result = await condition();
    if (result) return result;
    await sleep(10);
  }
  throw new Error(`Never true: ${condition}`);
}

/** Starts `pelscope listen`, and gives its two addresses. */
export async function startListen(t, ...args) {
  const listening = startProgram(t, [process.execPath, CLI, "listen", ...args]);
  await until(() => listening.lines.length >= 2);
  const [url, page] = listening.lines.map((line) => /\w+:\/\/\S+/.exec(line)?.[0]);
  return Object.assign(listening, { url, page });
}

/** Starts a real server on a free port, and gives its address. By default it is the one on PATH. */
export async function startRedis(t, name) {
  const free = await listen();
  await free.close();
  const options = ["--port", free.port, "--bind", "127.0.0.1", "--save", ""];
  const program = name ? cache(`${name}/bin/redis-server`) : "redis-server";
  const { lines } = startProgram(t, [program, ...options]);
  await until(() => lines.some((line) => line.includes("Ready to accept")));
  return free.url;
}

/** Sends bytes and ends the connection, and gives all that comes back. */
export async function exchange(url, bytes) {
  const socket = connect(new URL(url).port, "127.0.0.1");
  socket.end(bytes);
  return Buffer.concat(await socket.toArray()).toString("latin1");
}
