// The workers in docs/workers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CLI, ROOT } from "../support.js";
import { ioredisFor, python, runProgram, startProgram, startRedis, until } from "./support.js";

const SETUP = join(ROOT, "docs/workers/orders.redis");
const REAL = { 7.2: "redis-7.2.11", 8.8: "redis-8.8.0" };

for (const [version, real] of Object.entries(REAL)) {
  for (const [ending, program] of Object.entries({ mjs: process.execPath, py: python() })) {
    const file = `worker-${version}.${ending}`;
    const worker = [program, join(ROOT, "docs/workers", file)];

    test(`${file} loses nothing in a crash`, async () => {
      const flags = ["--setup", SETUP, "--server", `redis-${version}`, "--json"];
      const command = [process.execPath, CLI, "crash-test", ...flags, "--", ...worker];
      const { status, stdout, stderr } = await runProgram(command);
      assert.equal(status, 0, stdout + stderr);
      const { points, unreached, findings } = JSON.parse(stdout);
      assert.ok(points > 20 && unreached === 0);
      assert.ok(findings.every(({ point }) => point !== null));
    });

    test(`${file} recovers, retries, dead-letters and stops on ${real}`, async (t) => {
      const url = await startRedis(t, real);
      const redis = ioredisFor(t, url);
      const input = readFileSync(SETUP, "utf8").replace(/^#.*\n/gm, "");
      await runProgram(["redis-cli", "-u", url], { input });
      await redis.xgroup("CREATE", "orders", "billing", 0);
      await redis.xreadgroup("GROUP", "billing", "dead", "COUNT", 1, "STREAMS", "orders", ">");

      const running = startProgram(t, worker, { REDIS_URL: url, RETRY_MS: "20" });
      await until(() => running.lines.length === 3 || running.child.exitCode !== null);
      running.child.kill("SIGTERM");
      assert.deepEqual(await running.exited, [0, null], running.errors);
      assert.deepEqual(running.lines.sort(), ["done 1-0", "done 2-0", "done 3-0"]);
      assert.equal(running.errors.match(/2-0 failed/g).length, 3);
      assert.equal((await redis.xpending("orders", "billing"))[0], 0);
      const letters = await redis.xrange("orders:dead", "-", "+");
      assert.deepEqual(
        letters.map(([, fields]) => fields),
        [["original-id", "2-0", "note", "no item"]],
      );
    });
  }
}
