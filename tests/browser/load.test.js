import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { choose, dialog, expectStep, message } from "./keep-support.js";
import { button, cells, expectText, openExample, pel, stream } from "./page-support.js";
import { checkAccessibility, command, eventually } from "./support.js";

const recorded = (name) =>
  readFileSync(new URL(`../conformance/tests/replies/7.0.15-${name}.txt`, import.meta.url), "utf8");

async function pasted(t, text) {
  const page = await openExample(t);
  const load = await dialog(page, "Load a real stream");
  const reply = load.getByLabel("Paste what they print");
  await reply.fill(text);
  return { page, load, reply };
}

for (const form of ["resp2", "resp3", "json"]) {
  test(`a real ${form} reply loads, can be repaired, and survives a reload`, async (t) => {
    const { page, load } = await pasted(t, recorded(form));
    await load.getByLabel("Key", { exact: true }).fill("<i>jobs");
    await expectText(load, /<i>jobs: 11 entries, 2 groups and 12 pending entries/);
    await expectText(load, /clock is its newest timestamp/);
    await button(load, "Load").click();
    await expectText(message(page), /Loaded <i>jobs/);
    await stream(page, "<i>jobs").waitFor();
    await expectText(pel(page, "billing"), /1798913010791-0.*dangling/s);
    await command(page, "XCLAIM <i>jobs billing carol 0 1798913010791-1 JUSTID");
    await page.reload();
    await eventually(async () => {
      const row = (await cells(pel(page, "billing"))).find(([id]) => id === "1798913010791-1");
      assert.equal(row[1], "carol");
    });
  });
}

test("the key and the clock come from the paste, and the clock can be changed", async (t) => {
  const time = '127.0.0.1:6379> TIME\n1) "1798913020"\n2) "98000"\n';
  const asked = "127.0.0.1:6379> XINFO STREAM jobs FULL COUNT 0\n";
  const { page, load } = await pasted(t, asked + recorded("resp2") + time);
  await expectText(load, /jobs: 11 entries.*answers as Redis 7.0/s);
  await checkAccessibility(page);
  const clock = load.getByLabel("Clock");
  assert.equal(await clock.getAttribute("placeholder"), "1798913020098");
  for (const [typed, cause] of [
    ["5", /cannot be earlier/],
    ["noon", /whole number/],
  ]) {
    await clock.fill(typed);
    await expectText(load.getByRole("alert"), cause);
  }
  await clock.fill("1798913071098");
  await button(load, "Load").click();
  await stream(page, "jobs").waitFor();
  await command(page, "XPENDING jobs billing - + 1 bob");
  await expectText(page.getByRole("log"), /"bob"\s+3\) \(integer\) 60000/);
});

test("a reply that is cut short or corrupted is named, not loaded, and not wiped", async (t) => {
  const { page, load, reply } = await pasted(t, "");
  for (const [text, cause] of [
    [recorded("json").slice(0, 500), /ends before the reply does/],
    [recorded("json").replace("mug-2", "mug\ufffd"), /Paste the terminal form/],
    ["", /No capture was found/],
  ]) {
    await reply.fill(text);
    await button(load, "Load").click();
    await expectText(load.getByRole("alert"), cause);
    await page.keyboard.press("Escape");
    await expectStep(page, 9, 9);
    await dialog(page, "Load a real stream");
    assert.equal(await reply.inputValue(), text);
  }
});

test("a long reply comes from a file, and loading sends nothing", async (t) => {
  const { page, load } = await pasted(t, "");
  const sent = [];
  page.on("request", (request) => sent.push(`${request.method()} ${request.url()}`));
  await choose(load, "reply.json", recorded("json").replace("mug-2", "x".repeat(300_000)));
  await expectText(load, /too many to show.*stream: 11 entries/s);
  await button(load, "Load").click();
  await stream(page, "stream").waitFor();
  assert.deepEqual(
    sent.filter((request) => !/^GET \S+\/assets\/[\w-]+\.(js|wasm)$/.test(request)),
    [],
  );
});
