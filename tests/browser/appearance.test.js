import assert from "node:assert/strict";
import { test } from "node:test";
import { button, choice, openExample, pel, stream } from "./page-support.js";
import { checkAccessibility, command, goToTab, NARROW, WIDE } from "./support.js";

/** Every standing, an error, a waiting client and a notice. */
const BUSY = `XNACK orders billing FATAL IDS 1 1-0
XACKDEL orders billing KEEPREF IDS 1 2-0
XGROUP CREATE orders late $
XREADGROUP GROUP shipping bob NOACK STREAMS orders >
XACK orders
XACKDEL orders billing DELREF IDS 1 3-0
XADD orders * "open`;

async function check(page) {
  await checkAccessibility(page);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  assert.ok(overflow <= 0, `the page is ${overflow} px too wide`);
}

for (const colorScheme of ["light", "dark"]) {
  for (const viewport of [WIDE, NARROW]) {
    test(`every view is accessible and fits, ${colorScheme} at ${viewport.width} px`, async (t) => {
      const page = await openExample(t, { colorScheme, viewport, reducedMotion: "reduce" });
      await check(page);
      await command(page, BUSY);
      await button(page, "New client").click();
      await command(page, "XREAD BLOCK 0 STREAMS orders $");
      await button(page, "main").click();
      await button(page, "Filter the entries of billing").click();
      await button(stream(page, "orders"), "2-0").click();
      await check(page);
      await button(page, "Close").click();
      await button(page, "Undo").click();
      await button(pel(page, "billing"), "Act on 1-0").click();
      await check(page);
      await page.keyboard.press("Escape");
      await goToTab(page, "Compare");
      await page.getByRole("button", { name: /^XACKDEL/ }).click();
      await button(page, "bob re-reads his entries").click();
      await check(page);
      await page.getByRole("button", { name: /^Your own/ }).click();
      await check(page);
    });
  }
}

test("changes animate, unless reduced motion is set", async (t) => {
  const page = await openExample(t);
  const row = pel(page, "billing").locator(".touched").first();
  const animation = () => row.evaluate((element) => getComputedStyle(element).animationName);
  assert.equal(await animation(), "flash");
  await page.emulateMedia({ reducedMotion: "reduce" });
  assert.equal(await animation(), "none");
});

test("the choices fold away, and stay so", async (t) => {
  const page = await openExample(t);
  await page.getByText("alice is working on 1-0").click();
  await page.waitForFunction(() => localStorage.getItem("pelscope.tour"));
  await page.reload();
  await pel(page, "billing").waitFor();
  assert.equal(await choice(page, "SILENT").isVisible(), false);
});

test("the theme can be switched, and the choice is kept", async (t) => {
  const page = await openExample(t, { colorScheme: "light" });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await button(page, "Switch between light and dark").click();
  const dark = await background();
  assert.notEqual(dark, light);
  await page.reload();
  await pel(page, "billing").waitFor();
  assert.equal(await background(), dark);
});
