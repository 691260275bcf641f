import assert from "node:assert/strict";
import test from "node:test";
import { command, open, screenshot } from "./support.js";
import { DELIVER, expectOwners, host, press, ready, tag } from "./support-embed.js";

const browser = "firefox";

test("the page runs commands in Firefox", async (t) => {
  const page = await open(t, "", { browser });
  for (const line of ["FLUSHALL", ...DELIVER.split("\n")]) await command(page, line);
  await expectOwners(page, ["alice"]);
  await screenshot(page, "firefox-page");
});

test("an embed steps, takes commands and makes a link in Firefox", async (t) => {
  const page = await host(t, tag(""), { browser });
  const embed = await ready(page);
  await press(embed, "Run all");
  await command(embed, "XCLAIM orders billing bob 0 1-0");
  await expectOwners(embed, ["bob"]);
  await embed.getByRole("log").getByText("XCLAIM orders").waitFor();
  await screenshot(page, "firefox-embed");
  const link = await embed.evaluate((element) => element.link());
  assert.match(link, /index\.html#./);
  await page.goto(link);
  await expectOwners(page, ["bob"]);
});
