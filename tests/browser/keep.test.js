import assert from "node:assert/strict";
import { test } from "node:test";
import {
  database,
  dialog,
  downloaded,
  expectStep,
  fixture,
  fragment,
  HEADER,
  historyOf,
  message,
  newTab,
  openFile,
  saved,
} from "./keep-support.js";
import { button, expectRows, expectText, openExample, pel, stream } from "./page-support.js";
import { command, eventually, goToTab } from "./support.js";

const THEIRS = fragment({ history: `${HEADER}"XADD" "theirs" "1-0" "a" "b"\n`, position: 1 });
const column = (page, name) => page.getByRole("group", { name, exact: true });

async function withWork(t, options) {
  const page = await openExample(t, options);
  await command(page, "XADD orders 5-0 item mine");
  return [page, await saved(page, "mine")];
}

async function expectKept(page, before) {
  const { work, parts } = await database(page);
  const ours = (id) => id === before.work[0].id;
  assert.deepEqual(
    { work: work.filter(({ id }) => ours(id)), parts: parts.filter(([[id]]) => ours(id)) },
    before,
  );
}

for (const browser of ["chromium", "firefox"]) {
  test(`the history and the position survive a reload: ${browser}`, async (t) => {
    const page = await openExample(t, { browser });
    await command(page, ":client b\nXADD orders 5-0 item a\nXADD orders 6-0 item b");
    await button(page, "Undo").click();
    await eventually(async () => assert.equal((await database(page)).work[0]?.position, 10));
    await page.reload();
    await expectStep(page, 10, 11);
    await command(page, "XADD orders 7-0 item c");
    assert.equal((await saved(page, "7-0")).work.length, 1);
    await expectText(stream(await newTab(page), "orders"), /5-0.*7-0/s);
  });
}

test("a reload straight after a command keeps it, and a comparison too", async (t) => {
  const [page] = await withWork(t);
  await command(page, "PING");
  await page.reload();
  await expectStep(page, 11, 11);
  await goToTab(page, "Compare");
  await command(page, "XCLAIM orders billing carol 0 1-0");
  await page.reload();
  await expectRows(pel(column(page, "FAIL"), "billing"), [["1-0", "carol"], ["2-0"]]);
});

test("a second tab, or a duplicate, saves a copy, and each reloads its own", async (t) => {
  const [page, before] = await withWork(t);
  const second = await newTab(page);
  const [duplicate] = await Promise.all([
    page.waitForEvent("popup"),
    page.evaluate(() => void window.open(location.href)),
  ]);
  await expectStep(duplicate, 10, 10);
  await duplicate.reload();
  for (const [tab, name] of [
    [second, "second"],
    [duplicate, "duplicate"],
  ]) {
    await expectStep(tab, 10, 10);
    await command(tab, `XADD orders 6-0 item ${name}`);
    await saved(tab, name);
  }
  await expectKept(page, before);
  await Promise.all([page.reload(), second.reload()]);
  await expectStep(page, 10, 10);
  await expectText(stream(second, "orders"), /second/);
});

test("a link never overwrites saved work, in a new tab or in the same one", async (t) => {
  const [page, before] = await withWork(t);
  const linked = await newTab(page, page.url() + THEIRS);
  await expectText(message(linked), /Your own work is still saved/);
  await expectStep(await newTab(page), 10, 10);
  await command(linked, "XADD theirs 2-0 a edited");
  await saved(linked, "edited");
  await linked.reload();
  await expectStep(linked, 2, 2);

  await page.evaluate((to) => location.assign(to), THEIRS);
  await expectStep(page, 1, 1);
  await command(page, "XADD theirs 2-0 a again");
  await saved(page, "again");
  await expectKept(page, before);
  const mine = (await dialog(page, "Open")).getByRole("listitem").filter({ hasText: "10 steps" });
  await button(mine, "Open").click();
  await expectText(stream(page, "orders"), /mine/);
});

test("Back to my work leaves a link", async (t) => {
  const [page] = await withWork(t);
  const linked = await newTab(page, page.url() + THEIRS);
  await button(linked, "Back to my work").click();
  await expectStep(linked, 10, 10);
  await linked.reload();
  await expectStep(linked, 10, 10);
});

test("Reset keeps the earlier work in the list, where it can be downloaded and deleted", async (t) => {
  const [page] = await withWork(t);
  await button(page, "Reset").click();
  await command(page, "XADD fresh 1-0 a b");
  await saved(page, "fresh");
  const list = (await dialog(page, "Open")).getByRole("listitem");
  await expectText(list, /^fresh\n1 step .*this tab.*orders\n10 steps/s);
  assert.match(await downloaded(page, button(list.last(), "Download")), /"mine"\n$/);
  await button(list.last(), "Delete").click();
  assert.equal((await database(page)).work.length, 2);
  await button(list.last(), "Delete for good").click();
  await eventually(async () => assert.equal(await list.count(), 1));
  assert.doesNotMatch(JSON.stringify(await database(page)), /mine/);
});

test("work that is deleted under a tab is saved whole at its next change", async (t) => {
  const page = await openExample(t);
  await openFile(page, "many.txt", "XADD s * a b\n".repeat(600));
  const list = await dialog(await newTab(page), "Open");
  await button(list, "Delete").click();
  await button(list, "Delete for good").click();
  await expectText(list, /Nothing yet/);
  await command(page, "XADD s * a last");
  await eventually(async () => assert.equal((await database(page)).parts.length, 4));
  await page.reload();
  await expectStep(page, 601, 601);
});

test("at 100,000 pending entries, a step writes only the end of the history", async (t) => {
  const count = () => {
    const { put } = IDBObjectStore.prototype;
    window.written = 0;
    IDBObjectStore.prototype.put = function (value, key) {
      window.written += JSON.stringify(value).length;
      return put.call(this, value, key);
    };
  };
  const page = await openExample(t, { before: (page) => page.addInitScript(count) });
  const read = "XGROUP CREATE s g 0\n:client b\nXREADGROUP GROUP g c STREAMS s >\n";
  await openFile(page, "big.txt", "XADD s * a b\n".repeat(100_000) + read);
  await saved(page, "XREADGROUP");
  assert.ok((await page.evaluate(() => window.written)) > 2_000_000);
  await page.reload();
  await expectStep(page, 100_002, 100_002);
  await command(page, "XADD s * a undone");
  await button(page, "Undo").click();
  await command(page, "XADD s * a branched");
  const { parts } = await saved(page, "branched");
  assert.ok((await page.evaluate(() => window.written)) < 30_000);
  assert.ok(parts.map(([, text]) => text).join("") === (await historyOf(page)));
});

test("a clock move that grows at the end of a part is saved at its full length", async (t) => {
  const page = await openExample(t);
  await openFile(page, "255.txt", "PING\n".repeat(255));
  await page.getByRole("button", { name: /^Play/ }).click();
  await eventually(async () => {
    assert.match((await database(page)).parts.at(-1)[1], /:advance ([3-9]|\d\d+)00ms\n$/);
  });
  await page.getByRole("button", { name: /^Pause/ }).click();
  await command(page, "ECHO end");
  const { parts } = await saved(page, "ECHO");
  assert.equal(parts.map(([, text]) => text).join(""), await historyOf(page));
});

test("saved work of format 1 still opens", async (t) => {
  const page = await openExample(t);
  await database(page, JSON.parse(await fixture("saved-1.json")));
  await page.reload();
  await expectStep(page, 11, 12);
  assert.equal(await historyOf(page), await fixture("history-1.pelscope"));
  await goToTab(page, "Compare");
  await expectRows(pel(column(page, "SILENT"), "billing"), [["1-0", "carol"], ["2-0"], ["3-0"]]);
});

test("damaged or newer saved work is named and left as it is", async (t) => {
  const { work, parts } = JSON.parse(await fixture("saved-1.json"));
  const cases = [
    [{ work: [{ ...work[0], format: 2 }], parts }, /newer version/],
    [{ work, parts: parts.slice(1) }, /damaged/],
    [{ work, parts: parts.map(([key, text]) => [key, text.slice(3)]) }, /not be opened.*Line 1/],
  ];
  for (const [records, cause] of cases) {
    const page = await openExample(t);
    const before = await database(page, records);
    await page.reload();
    await expectText(message(page), cause);
    await command(page, "ECHO works");
    await saved(page, "works");
    await expectKept(page, before);
  }
});

test("blocked storage is named, and the page works and offers the file", async (t) => {
  const block = () => {
    for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied.", "SecurityError");
        },
      });
    }
  };
  const page = await openExample(t, { before: (page) => page.addInitScript(block) });
  await expectText(message(page), /blocks storage/);
  await command(page, "ECHO works");
  assert.match(await downloaded(page, button(page, "Save as a file")), /"works"\n$/);
});

test("full storage is named, the last save stands, and saving resumes with room", async (t) => {
  const [page, before] = await withWork(t);
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    window.full = true;
    IDBObjectStore.prototype.put = function (value, key) {
      if (window.full && key) throw new DOMException("Full.", "QuotaExceededError");
      return put.call(this, value, key);
    };
  });
  await command(page, "PING\n".repeat(300));
  await expectText(message(page), /storage is full/);
  await expectKept(page, before);
  await page.evaluate("window.full = false");
  await command(page, "ECHO room");
  await expectText(message(page), /being saved again/);
  await page.reload();
  await expectStep(page, 311, 311);
});
