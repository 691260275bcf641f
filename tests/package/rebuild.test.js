import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createPlayground } from "pelscope";
import { exportShell, loadStream } from "pelscope/rebuild";

const recorded = (name) =>
  readFileSync(new URL(`../conformance/tests/replies/7.0.15-${name}.txt`, import.meta.url), "utf8");

test("a real reply loads, and exports again with its owners, idle times and counts", async () => {
  const loaded = await loadStream(recorded("resp2"), { key: "orders", now: 1798913012098 });
  assert.deepEqual(
    [loaded.key, loaded.now, loaded.clockSource],
    ["orders", 1798913012098, "given"],
  );
  assert.equal(loaded.notes[0], "orders: 11 entries, 2 groups and 12 pending entries.");
  assert.match(
    await exportShell(loaded.history),
    /^XCLAIM orders billing bob 0 1798913010791-11 IDLE 1000 RETRYCOUNT 1 FORCE JUSTID$/m,
  );
});

test("a refusal names its cause in the chosen language", async () => {
  await assert.rejects(loadStream(recorded("json").slice(0, 500)), /ends before the reply does/);
  await assert.rejects(loadStream(recorded("json").slice(0, 500), { lang: "zh-CN" }), /不完整/);
  await assert.rejects(loadStream(recorded("json"), { server: "redis-8.2" }), /redis-7\.4/);
  await assert.rejects(loadStream(recorded("json"), { now: 1.5 }), /whole number/);
  await assert.rejects(exportShell("XLEN s"), Error);
});

test("an export that would have to leave a stream out is refused", async () => {
  const pg = await createPlayground();
  pg.runScript("XADD s 1 a b\nXSETID s 1 ENTRIESADDED 9223372036854775807\nXADD s 2 a b");
  await assert.rejects(exportShell(pg.save()), /Nothing was exported: s has a counter/);
  pg.free();
});
