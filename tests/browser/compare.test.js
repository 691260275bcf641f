import assert from "node:assert/strict";
import { test } from "node:test";
import { expectStep, message, shareLink } from "./keep-support.js";
import {
  button,
  choice,
  expectRows,
  expectText,
  expectValue,
  input,
  openExample,
  pel,
} from "./page-support.js";
import { command, eventually, goToTab, NARROW, open } from "./support.js";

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
  await choice(page, "SILENT").click();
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
    await expectText(page.locator(".head h3"), new RegExp(`^${modes.join("\n")}$`));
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

test("each column opens with its cost and when to use it, and red is for loss alone", async (t) => {
  const page = await open(t, "#compare");
  const costs = () =>
    page.locator(".verdict").evaluateAll((all) => all.map(({ classList }) => classList[1]));
  const cases = {
    "XNACK modes": ["nothing", "nothing", "nothing"],
    "XACKDEL modes": ["lost", "lost", "nothing"],
    "NOACK or XACK": ["nothing", "atRisk"],
    "Ways to claim": ["repeated", "repeated", "repeated"],
  };
  for (const [name, expected] of Object.entries(cases)) {
    await button(page, name).click();
    await eventually(async () =>
      assert.deepEqual(
        await costs(),
        expected.map((cost) => `cost-${cost}`),
      ),
    );
    assert.equal(await page.getByText("Use it when").count(), expected.length);
  }
});

test("the three outcomes are in view together on a phone and on a short screen", async (t) => {
  for (const viewport of [NARROW, { width: 1366, height: 625 }]) {
    const page = await open(t, "#compare", { viewport });
    await page.locator(".verdict").first().waitFor();
    const prompt = await page.locator(".controls").boundingBox();
    for (const part of await page.locator(".verdict, .use").all()) {
      const { x, y, width, height } = await part.boundingBox();
      assert.ok(x + width <= viewport.width && y + height <= Math.min(viewport.height, prompt.y));
    }
  }
});

test("a removed column comes back in its place, with what was typed since", async (t) => {
  const page = await open(t, "#compare");
  await button(page, "Remove FAIL").click();
  await button(page, "bob claims it").click();
  await button(page, "Bring back FAIL").click();
  await expectText(page.locator(".head h3"), /^SILENT\nFAIL\nFATAL$/);
  await expectRows(pel(column(page, "FAIL"), "billing"), [["1-0", "bob"], ["2-0"]]);
});

test("among many groups, the one that is compared is drawn, and the focus follows", async (t) => {
  const page = await openExample(t);
  const groups = ["c", "d", "e", "last"].map((name) => `XGROUP CREATE orders ${name} 0`);
  await command(
    page,
    [...groups, "XGROUP CREATE orders z 0", "XREADGROUP GROUP z zoe STREAMS orders >"].join("\n"),
  );
  await command(page, "XNACK orders z FAIL IDS 1 1-0");
  await page.locator("pel-console .current .compare").click();
  await pel(column(page, "FATAL"), "z").waitFor();
  await page.locator("pel-compare-tab h2:focus").waitFor();
  await button(column(page, "FATAL"), "Keep").click();
  await input(page).and(page.locator(":focus")).waitFor();
});

test("another server replays the history, shows where it differs, and is kept and shared", async (t) => {
  const page = await openExample(t);
  await command(page, "XNACK orders billing FAIL IDS 1 1-0\nPING");
  const picker = (tab) => tab.getByRole("combobox", { name: "Server" });
  await picker(page).selectOption("Redis 7.2");
  await expectText(message(page), /Redis 7\.2\. Step 10, shown here/);
  await expectStep(page, 10, 11);
  await expectText(page.getByRole("log"), /unknown command 'XNACK'/);
  await expectValue(picker(await open(t, await shareLink(page))), "redis-7.2");
  await button(page, "Compare the two servers").click();
  await expectText(column(page, "Redis 7.2"), /refuses step 10/);
  await expectText(column(page, "Redis 8.8"), /XNACK.*\(integer\) 1/s);
  await command(page, "XINFO GROUPS orders");
  await page.reload();
  await expectText(column(page, "Redis 7.2"), /refuses step 10.*XINFO GROUPS/s);
  await expectValue(picker(page), "redis-7.2");
  await expectValue(picker(await open(t, "?server=valkey-9.1")), "valkey-9.1");
  await expectText(message(await open(t, "?server=redis-8.2")), /redis-7\.0.*valkey-9\.1/);
});
