// The page of `pelscope listen`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ioredisFor, startListen, until } from "../socket/support.js";
import { open } from "./support.js";

async function openLive(t, ...flags) {
  const listening = await startListen(t, ...flags);
  const page = await open(t, listening.page, { allow: [listening.page], expected: /net::ERR/ });
  await page.getByText("No command yet").waitFor();
  const redis = ioredisFor(t, listening.url);
  await redis.xgroup("CREATE", "orders", "billing", 0, "MKSTREAM");
  await redis.xadd("orders", "1-0", "item", "mug");
  const log = page.getByRole("log");
  await log.getByText("xadd orders 1-0").waitFor();
  const read = () => redis.xreadgroup("GROUP", "billing", "alice", "STREAMS", "orders", ">");
  return { listening, page, redis, log, read };
}

test("it follows a worker under its name, and stores nothing", async (t) => {
  const { page, log, read } = await openLive(t);
  await read();
  const pending = page.getByRole("table", { name: /^Pending entries/ });
  await pending.getByRole("cell", { name: "alice" }).waitFor();
  await log.getByText("alice> xadd orders 1-0").waitFor();
  const stored = async () => [localStorage.length, (await indexedDB.databases()).length];
  assert.deepEqual(await page.evaluate(stored), [0, 0]);

  const opened = page.context().waitForEvent("page");
  await page.getByRole("button", { name: "Open in the playground" }).click();
  await (await opened).getByRole("log").getByText("alice> xreadgroup").waitFor();
});

test("rewinding and typing pause the view, and never reach the server", async (t) => {
  const { page, redis, log, read } = await openLive(t, "--clock", "manual");
  await page.getByRole("button", { name: "Undo" }).click();
  await page.getByText("Paused").waitFor();
  const prompt = page.getByLabel("Command", { exact: true });
  await prompt.fill("FLUSHALL");
  await prompt.press("Enter");
  await log.getByText("FLUSHALL").first().waitFor();

  assert.equal((await read())[0][1].length, 1);
  const history = await redis.call("PELSCOPE", "HISTORY");
  const steps = history.split("\n").filter((line) => /^\w/.test(line)).length;
  await page.getByText(`The server is at step ${steps}.`).waitFor();
  assert.equal(await log.getByText("xreadgroup").count(), 0);

  await page.getByRole("button", { name: "Follow live" }).click();
  await log.getByText("alice> xreadgroup").waitFor();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save as a file" }).click();
  const saved = await (await (await download).createReadStream()).toArray();
  assert.equal(Buffer.concat(saved).toString(), history);
});

test("it catches up with a long history, and says when the server has gone", async (t) => {
  const { listening, page, redis, log } = await openLive(t);
  await Promise.all(Array.from({ length: 5000 }, () => redis.incr("n")));
  await page.reload();
  await log.getByText("(integer) 5000").waitFor();
  listening.child.kill();
  await until(() => page.getByText("cannot reach").count());
  await log.getByText("(integer) 5000").waitFor();
});
