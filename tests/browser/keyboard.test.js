import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  expectRows,
  expectText,
  expectValue,
  input,
  openExample,
  pel,
  transcript,
} from "./page-support.js";
import { command, eventually } from "./support.js";

const focused = (locator) => locator.evaluate((element) => element.matches(":focus"));

test("Tab completes commands, live names and options, with a hint for the rest", async (t) => {
  const page = await openExample(t);
  for (const start of ["xna", "or", "bi", "SI"]) {
    await input(page).pressSequentially(start);
    await page.keyboard.press("Tab");
  }
  await eventually(async () =>
    assert.match(await input(page).inputValue(), /^XNACK orders billing SILENT $/i),
  );
  await expectText(page.locator("pel-prompt .mirror"), /IDS/);
});

test("Tab goes round several candidates, and never traps the focus", async (t) => {
  const page = await openExample(t);
  await input(page).fill("XACK orders ");
  for (const group of ["billing", "shipping", "billing"]) {
    await page.keyboard.press("Tab");
    await expectValue(input(page), `XACK orders ${group}`);
  }
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  assert.equal(await focused(input(page)), false);
});

test("the arrows recall earlier lines and give the draft back", async (t) => {
  const page = await openExample(t);
  await button(page, "9 set-up steps").click();
  await command(page, "XLEN orders");
  await input(page).fill("draft");
  const steps = [
    ["ArrowUp", "XLEN orders"],
    ["ArrowUp", "XREADGROUP GROUP billing alice COUNT 3 STREAMS orders >"],
    ["ArrowDown", "XLEN orders"],
    ["ArrowDown", "draft"],
  ];
  for (const [key, value] of steps) {
    await page.keyboard.press(key);
    await expectValue(input(page), value);
  }
});

test("Enter in an input method does not submit half a line", async (t) => {
  const page = await openExample(t);
  await input(page).fill("XADD orders * item ");
  const browser = await page.context().newCDPSession(page);
  await browser.send("Input.imeSetComposition", {
    text: "bei",
    selectionStart: 3,
    selectionEnd: 3,
  });
  await browser.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    windowsVirtualKeyCode: 13,
  });
  await browser.send("Input.insertText", { text: "杯子" });
  await input(page).dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await expectValue(input(page), "XADD orders * item 杯子");
  await page.keyboard.press("Enter");
  await expectText(transcript(page), /XADD orders \* item "?杯子/);
});

test("a row's menu opens, acts and closes by keyboard", async (t) => {
  const page = await openExample(t);
  const act = button(pel(page, "billing"), "Act on 1-0");
  const menu = page.getByRole("dialog", { name: "Act on 1-0" });
  await act.press("Enter");
  await menu.waitFor();
  await page.keyboard.press("Escape");
  await eventually(async () => assert.ok(await focused(act)));
  await page.keyboard.press("Enter");
  await menu.waitFor();
  await page.keyboard.press("Enter");
  await expectRows(pel(page, "billing"), [["2-0"], ["3-0"]]);
  await eventually(async () =>
    assert.ok(await focused(page.getByRole("heading", { name: "billing", exact: true }))),
  );
});

test("a reply and its explanation are announced", async (t) => {
  const page = await openExample(t);
  await command(page, "XACK orders billing 2-0");
  await expectText(page.locator("pel-console").getByRole("status"), /\(integer\) 1[\s\S]*2-0/);
});
