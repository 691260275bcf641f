import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import {
  dialog,
  downloaded,
  expectStep,
  fixture,
  fragment,
  HEADER,
  historyOf,
  message,
  openFile,
  rewritten,
  shareLink,
} from "./keep-support.js";
import { button, expectRows, expectText, openExample, pel, stream } from "./page-support.js";
import {
  checkAccessibility,
  command,
  eventually,
  goToTab,
  NARROW,
  open,
  serve,
  siteUrl,
} from "./support.js";

const column = (page, name) => page.getByRole("group", { name, exact: true });

test("a link restores the whole history and the position, and says that it holds the data", async (t) => {
  const page = await openExample(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await command(page, 'XADD orders 5-0 item "<img src=x onerror=alert(1)>"');
  await command(page, 'XADD orders 6-0 item "\\xff流"');
  await button(page, "Undo").click();
  const share = await dialog(page, "Share");
  await expectText(share, /link contains the data.*Keys in this link: orders\n/s);
  await button(share, "Copy: Link").click();
  await expectText(share, /Copied/);
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(link, /\/#s2\.[\w-]+$/);
  await page.keyboard.press("Escape");

  const other = await open(t, link);
  await expectStep(other, 10, 11);
  await expectText(stream(other, "orders"), /<img src=x onerror=alert\(1\)>/);
  assert.equal(await historyOf(other), await historyOf(page));
});

test("a link restores a comparison made from the past, with its later input", async (t) => {
  const page = await openExample(t);
  await command(page, "XNACK orders billing FAIL IDS 1 1-0");
  await page
    .getByRole("log")
    .getByRole("button", { name: /Compare/ })
    .last()
    .click();
  await column(page, "FATAL").waitFor();
  await command(page, "127.0.0.1:6379> XCLAIM orders billing carol 0 1-0");
  await expectText(column(page, "SILENT"), /carol/);

  const other = await open(t, await shareLink(page));
  for (const name of ["SILENT", "FAIL", "FATAL"]) {
    assert.equal(await column(other, name).innerText(), await column(page, name).innerText());
  }
  await goToTab(other, "Playground");
  await expectStep(other, 10, 10);
  await other.reload();
  await expectStep(other, 10, 10);

  await expectText(await dialog(other, "Share"), /includes your comparison/);
  await other.keyboard.press("Escape");
  const fromPlayground = await open(t, await shareLink(other));
  await expectStep(fromPlayground, 10, 10);
  await goToTab(fromPlayground, "Compare");
  await expectText(column(fromPlayground, "FATAL"), /carol/);
});

test("a comparison's columns come from their stored steps, not from what was typed", async (t) => {
  const steps = '"XADD" "s" "1-0" "from" "steps"\n';
  const variant = { label: "A", script: "XADD s 1-0 from typing", steps, end: 1, client: "main" };
  const comparison = { base: HEADER, client: "main", variants: [variant], later: [] };
  const page = await open(t, fragment({ history: HEADER, position: 0, comparison }));
  await column(page, "A").locator("pel-scene").getByText("steps").first().waitFor();
});

test("a link of format 1 still opens", async (t) => {
  const page = await open(t, `#${(await fixture("link-1.txt")).trim()}`);
  await expectRows(pel(column(page, "SILENT"), "billing"), [["1-0", "carol"], ["2-0"], ["3-0"]]);
  await goToTab(page, "Playground");
  await expectStep(page, 11, 12);
  assert.equal(await historyOf(page), await rewritten(await fixture("history-1.pelscope")));
});

test("a link that cannot be opened says why, on a page that works", async (t) => {
  const good = fragment({ history: `${HEADER}"XADD" "s" "1-0" "a" "b"\n`, position: 1 });
  const cases = [
    [good.slice(0, -5), /link is damaged/],
    ["#s3.AAAA", /newer version/],
    [fragment({ history: ":pelscope 3\n", position: 0 }), /newer version/],
    [fragment({ history: `${HEADER}"XADD\n`, position: 0 }), /could not be opened\. Line 3/],
    [fragment({ history: HEADER, position: 7 }), /could not be opened/],
    [fragment({ history: " ".repeat(17 << 20), position: 0 }), /more than 16 MiB/],
  ];
  for (const [hash, cause] of cases) {
    const page = await open(t, hash);
    await expectText(message(page), cause);
    await expectStep(page, 9, 9);
    await page.evaluate((to) => location.assign(to), good);
    await expectStep(page, 1, 1);
    assert.equal(await message(page).innerText(), "");
    await page.evaluate((to) => location.assign(to), hash);
    await expectText(message(page), cause);
    await command(page, "PING");
    await expectStep(page, 2, 2);
    await page.close();
  }
});

test("a history that is too long for a link is offered as a file", async (t) => {
  const page = await openExample(t);
  const noise = (i) => createHash("sha256").update(String(i)).digest("hex");
  const lines = Array.from({ length: 1000 }, (_, i) => `"XADD" "s" "*" "n" "${noise(i)}"\n`);
  await openFile(page, "long.txt", lines.join(""));
  const share = await dialog(page, "Share");
  await expectText(share, /too long for a link/);
  assert.equal(await share.getByRole("textbox").count(), 0);
  const file = await downloaded(page, button(share, "Save history.pelscope"));
  assert.equal(file, await rewritten(HEADER + lines.join("")));
  await page.keyboard.press("Escape");
  await openFile(page, "shorter.txt", lines.slice(0, 60).join(""));
  await expectText(await dialog(page, "Share"), /chat tools cut a message at 2,000/);
});

test("both embed snippets run in another page, with markup still text", async (t) => {
  const page = await openExample(t);
  await command(page, 'XADD orders 5-0 item "</pre><b>&amp;"');
  const share = await dialog(page, "Share");
  for (const name of ["Element", "Iframe"]) {
    const snippet = await share.getByRole("textbox", { name }).inputValue();
    const files = { "host.html": `<!doctype html><title>Host</title>${snippet}` };
    const url = await serve({ files });
    // The element's script must come from the host's own origin, as this server sends no CORS.
    if (name === "Element") files["host.html"] = files["host.html"].replace(await siteUrl(), url);
    const host = await open(t, `${url}host.html`);
    const scope = name === "Iframe" ? host.frameLocator("iframe") : host;
    await expectText(stream(scope, "orders"), /<\/pre><b>&amp;/);
  }
});

for (const colorScheme of ["light", "dark"]) {
  test(`the dialogs are accessible and fit a phone: ${colorScheme}`, async (t) => {
    const page = await openExample(t, { viewport: NARROW, colorScheme });
    await command(page, "PING");
    const check = async (shown, ready) => {
      await expectText(shown, ready);
      await checkAccessibility(page);
      assert.ok(await shown.evaluate((e) => e.scrollWidth <= e.clientWidth));
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      await page.keyboard.press("Escape");
    };
    await check(await dialog(page, "Share"), /Embed/);
    await check(await dialog(page, "Export"), /rebuild\.sh/);
    await check(await dialog(page, "Open"), /this tab/);
    await button(await dialog(page, "Open"), "Load a real stream").click();
    const load = page.getByRole("dialog", { name: "Load a real stream" });
    await load.getByLabel("Paste what they print").fill("nonsense");
    await check(load, /no reply to XINFO/);
  });
}

test("the dialogs load only when asked for, and speak Chinese", async (t) => {
  const fetched = [];
  const before = (page) => page.on("response", (response) => fetched.push(response.text()));
  const page = await open(t, "#s3.AA", { locale: "zh-CN", before });
  await expectText(message(page), /更新版本/);
  assert.ok(!(await Promise.all(fetched)).join().includes("rebuild.sh"));
  await expectText(await dialog(page, "导出"), /保存 rebuild\.sh/);
});

test("Share and Export are offered only where their work is on screen", async (t) => {
  const page = await openExample(t);
  const offered = page.getByRole("banner").getByRole("button", { name: /^(Share|Export)$/ });
  for (const [name, count] of Object.entries({
    Lessons: 0,
    Compare: 2,
    Simulate: 0,
    Playground: 2,
  })) {
    await goToTab(page, name);
    await eventually(async () => assert.equal(await offered.count(), count, name));
  }
});
