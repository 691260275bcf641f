import assert from "node:assert/strict";
import { test } from "node:test";
import { button, choice, expectText, openExample, stream } from "./page-support.js";
import { command, eventually } from "./support.js";

const figure = (page, group) => page.getByRole("figure", { name: `Transitions: ${group}` });
const words = async (locator) =>
  (await locator.allTextContents()).map((text) => text.trim().replace(/\s+/g, " "));

/** Waits until these labels are lit, each with one arrow. */
function expectLit(page, group, labels) {
  return eventually(async () => {
    assert.deepEqual(await words(figure(page, group).locator(".label.lit")), labels);
    assert.equal(await figure(page, group).locator(".edge.lit").count(), labels.length);
  });
}

test("each XNACK mode has an arrow of its own", async (t) => {
  const page = await openExample(t);
  const paths = new Set();
  for (const label of ["SILENT −1", "FAIL ±0", "FATAL max"]) {
    await choice(page, label.split(" ")[0]).click();
    await expectLit(page, "billing", [label]);
    paths.add(await figure(page, "billing").locator(".edge.lit").getAttribute("d"));
  }
  assert.equal(paths.size, 3);
});

test("KEEPREF, DELREF and ACKED each light their own way in the other group", async (t) => {
  const page = await openExample(t);
  const labels = { KEEPREF: "delete KEEPREF", DELREF: "DELREF", ACKED: "ACKED stays" };
  for (const [policy, label] of Object.entries(labels)) {
    await choice(page, policy).click();
    await expectLit(page, "shipping", [label]);
    await expectLit(page, "billing", ["ack"]);
  }
  await expectText(figure(page, "shipping"), /This group is why ACKED kept the entry/);
});

test("the lit arrow is labelled with what really moved the entry", async (t) => {
  const page = await openExample(t);
  const cases = [
    ["XDEL orders 1-0\nXDELEX orders DELREF IDS 1 1-0", "DELREF"],
    ["XDEL orders 2-0\nXCLAIM orders billing bob 0 2-0", "claim"],
    ["XCLAIM orders billing bob 0 3-0 JUSTID", "claim JUSTID"],
    ["XDEL orders 3-0\nXGROUP DELCONSUMER orders billing bob", "DELCONSUMER"],
    ["XNACK orders billing FAIL IDS 1 4-0 FORCE", "FAIL"],
    ["XREADGROUP GROUP billing alice STREAMS orders >", "read"],
    ["XADD orders 5-0 a 1\nXREADGROUP GROUP billing alice NOACK STREAMS orders >", "NOACK"],
  ];
  for (const [script, label] of cases) {
    await command(page, script);
    await expectLit(page, "billing", [label]);
  }
  await button(page, "+1 s").click();
  await expectLit(page, "billing", []);
  await expectText(figure(page, "billing"), /The last step moved nothing here/);
});

test("after a rewind the counts are the table's, and the move is told", async (t) => {
  const page = await openExample(t);
  await command(page, "XACK orders billing 1-0 2-0\nXGROUP SETID orders billing 0");
  await expectText(figure(page, "billing"), /2 entries acknowledged → unread \(last delivered ID/);
  const counted = await words(figure(page, "billing").locator(".node:not(.none)"));
  assert.deepEqual(counted, ["3 unread", "1 pending"]);
  const column = await words(stream(page, "orders").locator("td:nth-child(3) .pill"));
  assert.deepEqual(column, ["unread", "unread", "pending · alice", "unread"]);
});

test("an older server gets no choice, action or arrow that it lacks", async (t) => {
  const page = await openExample(t);
  await page.getByRole("combobox", { name: "Server" }).selectOption("redis-7.2");
  await choice(page, "XDEL").waitFor();
  await button(page.locator(".group").first(), "Act on 1-0").click();
  const menu = page.getByRole("dialog", { name: "Act on 1-0" });
  await menu.getByRole("group", { name: "Claim" }).waitFor();
  for (const part of [page.locator("pel-choices details"), menu, figure(page, "billing")])
    assert.doesNotMatch(await part.textContent(), /XNACK|SILENT|XACKDEL|DELREF|released/);
  await page.keyboard.press("Escape");
  await choice(page, "XDEL").click();
  await expectLit(page, "shipping", ["delete"]);
});
