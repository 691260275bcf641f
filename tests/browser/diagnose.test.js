import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { diagnose } from "pelscope/diagnose";
import { choose, dialog, downloaded, message, openFile } from "./keep-support.js";
import { button, cells, expectText, openExample, pel } from "./page-support.js";
import { checkAccessibility, command, eventually } from "./support.js";

const CAPTURE = readFileSync(
  new URL("../package/fixtures/capture-1.json", import.meta.url),
  "utf8",
);

const findings = (page) => page.getByRole("region", { name: "Findings" });
const repair = (page) => page.getByRole("region", { name: "Your repair" });
const row = (page, text) => findings(page).getByRole("listitem").filter({ hasText: text });

async function openCapture(t) {
  const page = await openExample(t);
  const load = await dialog(page, "Load a real stream");
  await choose(load, "orders.json", CAPTURE);
  await expectText(load, /orders: 2400 entries.*entries were not loaded/s);
  await button(load, "Load").click();
  await expectText(findings(page), /5 problems/);
  return page;
}

test("a capture shows the package's findings, and each leads to its rows", async (t) => {
  const page = await openCapture(t);
  await expectText(message(page), /answers as Redis 7.2/);
  const titles = await findings(page).getByRole("heading", { level: 3 }).allInnerTexts();
  const expected = (await diagnose(CAPTURE)).findings;
  assert.deepEqual(
    titles.map((title) => title.replace(/\s+\w+$/, "")),
    expected.map(({ title }) => title),
  );
  await row(page, "keep failing").getByText("What to do").click();
  await expectText(row(page, "keep failing"), /must check the delivery count/);
  await checkAccessibility(page);

  for (const [text, rows] of [
    ["keep failing", 2],
    ["have no data", 3],
  ]) {
    await button(row(page, text), "Show").click();
    await eventually(async () => assert.equal((await cells(pel(page, "billing"))).length, rows));
  }
});

test("rehearsed fixes become the repair, which survives a reload and follows undo", async (t) => {
  const page = await openExample(t);
  await openFile(page, "orders.json", CAPTURE);
  for (const text of ["have no data", "keep failing", "are silent"]) {
    await button(row(page, text), "Rehearse a fix").click();
  }
  await expectText(findings(page), /2 problems/);
  await expectText(repair(page), /7 commands.*nothing is lost/s);

  await command(page, "XTRIM orders MAXLEN 10");
  await expectText(repair(page), /no repair, because of step \d+ \(XTRIM orders MAXLEN 10\)/);
  assert.equal(await button(repair(page), "Download").count(), 0);
  await page.reload();
  await expectText(repair(page), /no repair/);
  await button(page, "Undo").click();

  const fixes = (await diagnose(CAPTURE)).findings.flatMap((finding) => finding.fix);
  assert.equal(await downloaded(page, button(repair(page), "Download")), `${fixes.join("\n")}\n`);
});
