import assert from "node:assert/strict";
import { test } from "node:test";
import { button, cells, expectText, openExample, pel, transcript } from "./page-support.js";
import { command, eventually } from "./support.js";

/** Three workers hold 1,000 entries each, the first for longest. 1500-0 keeps failing. */
async function openStuck(t) {
  const page = await openExample(t);
  const script = [
    "XGROUP CREATE jobs crew 0 MKSTREAM",
    ...Array.from({ length: 3000 }, (_, n) => `XADD jobs ${n + 1}-0 n ${n}`),
    ...["pod-a", "pod-b", "pod-c"].map(
      (pod) => `XREADGROUP GROUP crew ${pod} COUNT 1000 STREAMS jobs >\n:advance 1m`,
    ),
    "XCLAIM jobs crew pod-b 0 1500-0 RETRYCOUNT 40",
    "XDEL jobs 2500-0",
  ];
  await command(page, script.join("\n"));
  return { page, table: pel(page, "crew") };
}

const expectFirst = (table, row) =>
  eventually(async () => assert.deepEqual((await cells(table))[0].slice(0, row.length), row));

test("a heading sorts the whole PEL, one way and then the other", async (t) => {
  const { table } = await openStuck(t);
  await button(table, "Deliveries").click();
  await expectFirst(table, ["1500-0", "pod-b", "0 s", "40"]);
  await button(table, "State").click();
  await expectFirst(table, ["2500-0"]);
  await button(table, "ID").click();
  await expectFirst(table, ["3000-0"]);
  await table.evaluate((element) => element.closest(".scroller").scrollTo(0, 1e6));
  await button(table, "1-0").waitFor();
  await button(table, "ID").click();
  await expectFirst(table, ["1-0"]);
});

test("filters combine, and one action takes every match and no other", async (t) => {
  const { page, table } = await openStuck(t);
  await button(page, "Filter the entries of crew").click();
  const matches = page.locator("pel-pending-search output");
  await page.getByLabel("Min. idle (s)").fill("120");
  await expectText(matches, /^1,999 entries match/);
  await page.getByLabel("From ID").fill("501");
  await expectText(matches, /^1,499 entries match/);
  await page.getByLabel("Owner contains").fill("-c");
  await expectText(matches, /^0 entries match/);
  await page.getByLabel("Owner contains").fill("");
  await button(page, "Act on all").click();
  await button(page.getByRole("dialog", { name: "Act on all 1,499" }), "SILENT").click();
  await expectText(transcript(page), /SILENT IDS 1000 501-0 [\s\S]*SILENT IDS 499 1502-0 /);
  await expectText(page.getByRole("figure"), /1,499\s+released/);
  await expectFirst(table, ["501-0", "nobody"]);
});
