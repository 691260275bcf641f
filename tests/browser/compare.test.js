import assert from "node:assert/strict";
import { test } from "node:test";
import { button, expectRows, expectText, openExample, pel } from "./page-support.js";
import { command, eventually, goToTab, open } from "./support.js";

const column = (page, name) =>
  page.locator("pel-comparison").getByRole("group", { name, exact: true });

async function expectDeliveries(page, counts, owner = "nobody", idle = "–") {
  for (const [mode, count] of Object.entries(counts)) {
    await expectRows(pel(column(page, mode), "billing"), [["1-0", owner, idle, count], ["2-0"]]);
  }
}

test("the tab opens on XNACK's modes, and later input goes to every column", async (t) => {
  const page = await open(t, "#compare");
  await expectDeliveries(page, { SILENT: "0", FAIL: "1", FATAL: "max" });
  assert.deepEqual(
    await pel(column(page, "FAIL"), "billing").locator(".differs").allTextContents(),
    ["1"],
  );
  await button(page, "bob claims it").click();
  await button(page, "+10 s").click();
  await expectDeliveries(page, { SILENT: "1", FAIL: "2", FATAL: "max" }, "bob", "10 s");
  await button(page, "Undo").click();
  await expectDeliveries(page, { SILENT: "1", FAIL: "2", FATAL: "max" }, "bob", "0 s");
});

test("XACKDEL's policies differ in their replies and consequences", async (t) => {
  const page = await open(t, "#compare");
  await page.getByRole("button", { name: /^XACKDEL/ }).click();
  await expectText(page.locator(".reply.differs"), /^1\) \(integer\) 2$/);
  await command(page, "XREADGROUP GROUP shipping bob COUNT 1 STREAMS orders 0");
  const replies = { KEEPREF: /\(nil\)/, DELREF: /"lamp"/, ACKED: /"mug"/ };
  for (const [policy, reply] of Object.entries(replies)) {
    await expectText(column(page, policy).locator(".later .differs"), reply);
  }
});

test("one click on a step compares its modes, and a column can be kept", async (t) => {
  const page = await openExample(t);
  await command(page, "XACK orders billing 3-0");
  await button(page, "SILENT").click();
  await button(page, "Compare SILENT · FAIL · FATAL").click();
  await expectDeliveries(page, { SILENT: "0", FAIL: "1", FATAL: "max" });
  await button(column(page, "FATAL"), "Keep").click();
  await page.getByText("set aside, not lost").waitFor();
  await expectRows(pel(page, "billing"), [["1-0", "nobody", "–", "max"], ["2-0"]]);
  await button(page, "Bring back").click();
  await expectRows(pel(page, "billing"), [["1-0", "nobody", "–", "0"], ["2-0"]]);
});

test("variants can be typed, edited and removed", async (t) => {
  const page = await open(t, "#compare");
  await page.getByRole("button", { name: /^Your own/ }).click();
  const add = page.getByLabel("Add a variant");
  for (const line of ["XACK orders billing 1-0", "XACK orders billing 2-0"]) {
    await add.fill(line);
    await add.press("Enter");
  }
  await expectRows(pel(column(page, "Variant 2"), "billing"), [["1-0"], ["3-0"]]);
  await page.getByLabel("Edit Variant 2").fill("XACK orders billing 3-0");
  await page.keyboard.press("Enter");
  await expectRows(pel(column(page, "Variant 2"), "billing"), [["1-0"], ["2-0"]]);
  await button(page, "Remove Variant 1").click();
  await eventually(async () => assert.equal(await pel(page, "billing").count(), 1));
  await expectRows(pel(page, "billing"), [["1-0"], ["2-0"]]);
});

test("every command that has modes is compared with one click", async (t) => {
  const page = await openExample(t);
  const policies = ["KEEPREF", "DELREF", "ACKED"];
  const cases = {
    "XREADGROUP GROUP billing carol STREAMS orders >": ["Without NOACK", "NOACK"],
    "XCLAIM orders billing carol 0 1-0": ["Without JUSTID", "JUSTID"],
    "XAUTOCLAIM orders billing dana 0 0": ["Without JUSTID", "JUSTID"],
    "XDELEX orders IDS 1 1-0": policies,
    "XTRIM orders MAXLEN 2": policies,
    "XADD orders MAXLEN 1 * item cup": policies,
  };
  for (const [line, modes] of Object.entries(cases)) {
    await command(page, line);
    await page.locator("pel-console .current .compare").click();
    await expectText(page.locator(".variant h2"), new RegExp(`^${modes.join("\n")}$`));
    await page.locator(".column td.differs").first().waitFor();
    await goToTab(page, "Playground");
  }
});

test("an empty comparison shows its starting state and offers examples", async (t) => {
  const page = await open(t, "#compare");
  await page.getByRole("button", { name: /^Your own/ }).click();
  await expectRows(pel(page, "billing"), [["1-0"], ["2-0"], ["3-0"]]);
  await button(page, "XNACK orders billing SILENT IDS 1 1-0").click();
  await expectRows(pel(column(page, "FATAL"), "billing"), [["1-0", "nobody"], ["2-0"], ["3-0"]]);
});
