import assert from "node:assert/strict";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { createPlayground } from "pelscope";
import {
  database,
  deleteRow,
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
  rewritten,
  saved,
  savedNames,
  savedRow,
  shareLink,
  textOf,
} from "./keep-support.js";
import {
  button,
  expectRows,
  expectText,
  expectValue,
  openExample,
  pel,
  stream,
} from "./page-support.js";
import { command, eventually, goToTab, open } from "./support.js";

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
    await page.locator("pel-prompt").getByText(/^b\b/).waitFor();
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

test("a second tab carries on the same piece, and the tab that falls behind saves a copy", async (t) => {
  const [page] = await withWork(t);
  const second = await newTab(page);
  await command(second, "XADD orders 6-0 item second");
  assert.equal((await saved(second, "second")).work.length, 1);
  await button(page, "Undo").click();
  await button(page, "Redo").click();
  await command(page, "XADD orders 6-0 item first");
  const all = await saved(page, "first");
  const holds = ({ id, name }) => [name, ...textOf(all, id).match(/first|second/g)];
  assert.deepEqual(all.work.map(holds).sort(), [
    ["orders (copy)", "first"],
    ["orders", "second"],
  ]);
  await Promise.all([page.reload(), second.reload()]);
  await expectText(stream(page, "orders"), /first/);
  await expectText(stream(second, "orders"), /second/);
});

test("what Keep or a command in the past sets aside is there after a reload", async (t) => {
  const [page] = await withWork(t);
  await button(page, "Undo").click();
  await command(page, "XADD orders 5-0 item instead");
  await goToTab(page, "Compare");
  await button(column(page, "SILENT"), "Keep").click();
  await page.getByRole("slider").waitFor();
  const all = await saved(page, "SILENT");
  await page.reload();
  const { view } = await createPlayground({ history: textOf(all, all.work[0].id) });
  assert.deepEqual(
    view.overview().setAside.map(({ line }) => line),
    ["XADD orders 5-0 item instead", "XADD orders 5-0 item mine"],
  );
  await page.getByRole("button", { name: /^Set aside/ }).click();
  await button(page, "Bring back").first().click();
  await expectText(stream(page, "orders"), /instead/);
});

test("a change to a ready-made comparison leaves the user's own alone", async (t) => {
  const page = await openExample(t);
  await goToTab(page, "Compare");
  await button(page, "Your own").click();
  await page.getByLabel("Add a variant").fill("XADD orders 9-0 item own");
  await page.keyboard.press("Enter");
  await button(page, "XNACK modes").click();
  await button(page, "bob claims it").click();
  await page.reload();
  await expectValue(page.getByLabel("Edit Variant 1"), "XADD orders 9-0 item own");
  await button(page, "XNACK modes").click();
  await expectRows(pel(column(page, "FAIL"), "billing"), [["1-0", "bob"], ["2-0"]]);
});

test("Back from a link returns to the work before it, and Forward to the link", async (t) => {
  const [page] = await withWork(t);
  await page.evaluate((to) => location.assign(to), THEIRS);
  await expectStep(page, 1, 1);
  await page.goBack();
  await expectStep(page, 10, 10);
  await page.goForward();
  await expectStep(page, 1, 1);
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

test("Reset starts a piece that shares nothing with the last, which can then be deleted", async (t) => {
  const [page] = await withWork(t);
  await command(page, "XNACK orders billing FAIL IDS 1 1-0");
  await page
    .getByRole("log")
    .getByRole("button", { name: /Compare/ })
    .last()
    .click();
  await column(page, "FATAL").waitFor();
  await goToTab(page, "Playground");
  await button(page, "Reset").click();
  await expectStep(page, 0, 0);
  await button(page, "Undo").click();
  await expectStep(page, 11, 11);
  await button(page, "Reset").click();
  await expectStep(page, 0, 0);
  await command(page, "XADD fresh 1-0 a b");
  await saved(page, "fresh");
  const list = await dialog(page, "Open");
  const old = await savedRow(list, "orders");
  assert.match(await downloaded(page, button(old, "Download")), / mine\n/);
  await button(old, "Delete").dblclick();
  assert.equal((await database(page)).work.length, 2);
  await button(old, "Delete for good").click();
  await eventually(async () => assert.deepEqual(await savedNames(list), ["fresh"]));
  await page.keyboard.press("Escape");
  await command(page, "XADD fresh 2-0 a later");
  assert.doesNotMatch(JSON.stringify(await saved(page, "later")), /mine/);
  const link = new URL(await shareLink(page)).hash.slice(4);
  assert.doesNotMatch(inflateSync(Buffer.from(link, "base64url")).toString(), /mine|orders/);
});

test("work keeps its name until the user changes it, and a file opened twice is one row", async (t) => {
  const [page] = await withWork(t);
  await command(page, "XADD other 1-0 a b");
  const row = await savedRow(await dialog(page, "Open"), "orders");
  await row.getByRole("textbox").fill("Tuesday <b>");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await command(page, "ECHO more");
  for (const _ of [1, 2]) await openFile(page, "a.txt", "XADD s 1-0 a b");
  await eventually(async () => {
    assert.deepEqual((await database(page)).work.map(({ name }) => name).sort(), [
      "Tuesday <b>",
      "a.txt",
    ]);
  });
});

test("work that another tab deletes goes from this one too, and stays deleted", async (t) => {
  const [page] = await withWork(t);
  const list = await dialog(await newTab(page), "Open");
  await deleteRow(await savedRow(list, "orders"));
  await expectText(list, /Nothing yet/);
  await expectText(message(page), /deleted in another tab/);
  await command(page, "XADD s * a last");
  assert.doesNotMatch(JSON.stringify(await saved(page, "last")), /mine/);
});

test("work is saved whole again after the browser has cleared its storage", async (t) => {
  const [page] = await withWork(t);
  await page.evaluate(() => void indexedDB.deleteDatabase("pelscope"));
  await command(page, "ECHO after");
  await eventually(async () =>
    assert.equal(await page.evaluate(async () => (await indexedDB.databases()).length), 1),
  );
  await saved(page, "mine");
  await page.reload();
  await expectStep(page, 11, 11);
});

test("saving resumes after a connection that failed", async (t) => {
  const failAtFirst = () => {
    const { open } = IDBFactory.prototype;
    IDBFactory.prototype.open = function (...args) {
      if (!window.name) throw new DOMException("Connection lost.", "UnknownError");
      return open.apply(this, args);
    };
  };
  const page = await openExample(t, { before: (page) => page.addInitScript(failAtFirst) });
  await command(page, "ECHO first");
  await button(page, "Save as a file").waitFor();
  await page.evaluate("window.name = 'mended'");
  await expectText(message(page), /being saved again/);
  await page.reload();
  await expectStep(page, 10, 10);
});

test("the browser asks before it leaves work that is not saved yet", async (t) => {
  const [page] = await withWork(t);
  const asks = () =>
    page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  assert.equal(await asks(), false);
  // An unfinished transaction holds up every later one.
  await page.evaluate(() => {
    window.holding = true;
    indexedDB.open("pelscope").onsuccess = ({ target }) => {
      const work = target.result.transaction("work", "readwrite").objectStore("work");
      const hold = () => window.holding && work.count().addEventListener("success", hold);
      hold();
    };
  });
  await command(page, `XADD s * a ${"x".repeat(300_000)}`);
  assert.equal(await asks(), true);
  await page.evaluate("window.holding = false");
  await eventually(async () => assert.equal(await asks(), false));
});

test("at 100,000 pending entries, a step writes only the end of the history", async (t) => {
  const count = () => {
    window.written = 0;
    for (const name of ["put", "add"]) {
      const write = IDBObjectStore.prototype[name];
      IDBObjectStore.prototype[name] = function (value, key) {
        window.written += JSON.stringify(value).length;
        return write.call(this, value, key);
      };
    }
  };
  const page = await openExample(t, { before: (page) => page.addInitScript(count) });
  const read = "XGROUP CREATE s g 0\n:client b\nXREADGROUP GROUP g c STREAMS s >\n";
  await openFile(page, "big.txt", "XADD s * a b\n".repeat(100_000) + read);
  await saved(page, "XREADGROUP");
  assert.ok((await page.evaluate(() => window.written)) > 1_000_000);
  await page.reload();
  await expectStep(page, 100_002, 100_002);
  await command(page, "XADD s * a undone");
  await button(page, "Undo").click();
  await command(page, "XADD s * a branched");
  await saved(page, "branched");
  assert.ok((await page.evaluate(() => window.written)) < 3000);
  const history = await historyOf(page);
  await page.reload();
  assert.ok((await historyOf(page)) === history);
});

test("a clock move that grows after it was saved is saved at its full length", async (t) => {
  const page = await openExample(t);
  await page.getByRole("button", { name: /^Play/ }).click();
  await saved(page, ":tick");
  await page.getByRole("button", { name: /^Pause/ }).click();
  const history = await historyOf(page);
  await page.reload();
  assert.equal(await historyOf(page), history);
});

test("saved work of format 1 still opens", async (t) => {
  const page = await openExample(t);
  await database(page, JSON.parse(await fixture("saved-1.json")));
  await page.goto(`${page.url()}?again`);
  const expectWhole = async () => {
    await expectStep(page, 11, 12);
    assert.equal(await historyOf(page), await rewritten(await fixture("history-1.pelscope")));
    await goToTab(page, "Compare");
    await expectRows(pel(column(page, "SILENT"), "billing"), [["1-0", "carol"], ["2-0"], ["3-0"]]);
    await goToTab(page, "Playground");
  };
  await expectWhole();
  await button(page, "Undo").click();
  await button(page, "Redo").click();
  await eventually(async () => {
    const { work, parts } = await database(page);
    assert.deepEqual(
      work.map(({ format, name, position }) => [format, name, position]),
      [[2, "orders", 11]],
    );
    assert.ok(parts.every(([[, kind]]) => kind === "text"));
  });
  await page.reload();
  await expectWhole();
});

test("saved work and a link of format 2 still open, with all that they hold", async (t) => {
  const page = await openExample(t);
  await database(page, JSON.parse(await fixture("saved-2.json")));
  await page.goto(`${page.url()}?again`);
  await page.getByRole("button", { name: /^Set aside \(2\)/ }).waitFor();
  for (const tab of [page, await open(t, `#${(await fixture("link-2.txt")).trim()}`)]) {
    await expectStep(tab, 10, 11);
    assert.equal(await historyOf(tab), await fixture("history-2.pelscope"));
    await goToTab(tab, "Compare");
    await expectText(column(tab, "Variant 1"), /PONG.*compared/s);
  }
});

test("damaged or newer saved work is named and left as it is", async (t) => {
  const { work, parts } = JSON.parse(await fixture("saved-1.json"));
  const cases = [
    [{ work: [{ ...work[0], format: 3 }], parts }, /newer version/],
    [{ work, parts: parts.slice(1) }, /damaged/],
    [{ work, parts: parts.map(([key, text]) => [key, text.slice(3)]) }, /not be opened.*Line 1/],
  ];
  for (const [records, cause] of cases) {
    const page = await openExample(t);
    const before = await database(page, records);
    await page.goto(`${page.url()}?again`);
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
  assert.match(await downloaded(page, button(page, "Save as a file")), /ECHO works\n$/);
});

test("full storage is named, the last save stands, and saving resumes with room", async (t) => {
  const [page, before] = await withWork(t);
  await page.evaluate(() => {
    const { add } = IDBObjectStore.prototype;
    window.full = true;
    IDBObjectStore.prototype.add = function (value, key) {
      if (window.full) throw new DOMException("Full.", "QuotaExceededError");
      return add.call(this, value, key);
    };
  });
  await command(page, "PING\n".repeat(300));
  await expectText(message(page), /storage is full/);
  await expectKept(page, before);
  await openFile(page, "other.txt", "ECHO other");
  await expectText(message(page), /storage is full.*Opened other/s);
  await button(await savedRow(await dialog(page, "Open"), "orders"), "Open").click();
  await expectStep(page, 310, 310);
  await page.evaluate("window.full = false");
  await command(page, "ECHO room");
  await saved(page, "room");
  await saved(page, "other");
  await expectText(message(page), /^Your work is being saved again/);
  await page.reload();
  await expectStep(page, 311, 311);
});
