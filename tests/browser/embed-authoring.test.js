// Embeds, tried as a writer would.
import assert from "node:assert/strict";
import test from "node:test";
import { command, eventually, open, screenshot, serve } from "./support.js";
import {
  DELIVER,
  expectOwners,
  history,
  host,
  hostPage,
  press,
  ready,
  tag,
} from "./support-embed.js";

const LINES = DELIVER.split("\n");
const CLAIM = "XCLAIM orders billing bob 0 1-0";
const NACK = "XNACK orders billing FAIL IDS 1 1-0";
const FENCES = '<script type="module" src="pelscope.js?fences=redis"></script>';

test("Step after Step back redoes, and a history that is brought back keeps its place", async (t) => {
  const page = await host(t, tag() + tag("continues autorun", CLAIM));
  const [second, first] = [await ready(page, 1), await ready(page)];
  await press(first, "Step back");
  await press(first, "Step");
  assert.equal(await first.evaluate(({ playground }) => playground.view.overview().branch), 0);
  await press(first, "Step back");
  await command(first, "XLEN orders");
  await press(first, "Bring back");
  await first.getByText("3 of 3", { exact: true }).waitFor();
  await eventually(async () => assert.deepEqual(await history(second), [...LINES, CLAIM]));
});

test("an author's ID is mapped when its step runs, and down a chain", async (t) => {
  const add = '> XADD s * f v\n"1526569495631-0"';
  const page = await host(
    t,
    tag("", add) + tag("continues autorun", "> XDEL s 1526569495631-0\n(integer) 1"),
  );
  const [second, first] = [await ready(page, 1), await ready(page)];
  await command(first, ":advance 1s");
  await press(first, "Step");
  await eventually(async () =>
    assert.equal((await history(second)).at(-1), "XDEL s 1710000001000-0"),
  );
  await (await ready(page, 1)).getByText("Agrees with the written reply").waitFor();
});

test("a reply that differs is shown beside the written one, and prose takes no tick", async (t) => {
  const embed = await ready(
    await host(t, tag("", "XLEN tells you how many there are.\n> XLEN s\n(integer) 7")),
  );
  await press(embed, "Step");
  assert.deepEqual(await embed.locator(".line.mismatch").allInnerTexts(), ["> XLEN s"]);
  assert.equal(await embed.locator("pre.pasted").innerText(), "(integer) 7");
  await screenshot(embed.page(), "embed-differs");
});

test("a comparison is continued after its last command, and keeps the reader's work", async (t) => {
  const page = await host(t, tag() + tag("continues compare", NACK) + tag("continues", ""));
  assert.deepEqual(await history(await ready(page, 2)), [...LINES, NACK]);
  const second = await ready(page, 1);
  await second.getByRole("button", { name: /^Remove.*FATAL/ }).click();
  await command(second, CLAIM);
  await command(
    await ready(page),
    "XADD orders 2-0 item pen\nXREADGROUP GROUP billing carol STREAMS orders >",
  );
  await expectOwners(await ready(page, 1), ["bob", "carol", "bob", "carol"]);
});

test("in a long chain only the embeds on screen are drawn again", async (t) => {
  const page = await host(t, tag() + tag("continues autorun", "XLEN orders").repeat(12));
  const last = await ready(page, 12);
  await command(await ready(page), CLAIM);
  await eventually(async () => assert.ok((await history(last)).includes(CLAIM)));
  await expectOwners(last, ["alice"]);
  await expectOwners(await ready(page, 12), ["bob"]);
});

test("an embed that runs at once shows each command once, and Copy gives the commands", async (t) => {
  const page = await host(t, tag("autorun", '> XADD s 1-0 f v\n"1-0"\n> XLEN s # one'));
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const embed = await ready(page);
  await embed.getByRole("log").getByText("XLEN s").waitFor();
  assert.equal(await embed.locator(".frame").getByText("XLEN s").count(), 1);
  await press(embed, "Copy");
  await embed.getByText("Copied").waitFor();
  assert.equal(
    await page.evaluate(() => navigator.clipboard.readText()),
    "XADD s 1-0 f v\nXLEN s\n",
  );
});

test("an author's mistakes are named", async (t) => {
  const seven = Array.from({ length: 7 }, (_, n) => `ECHO ${n}`).join("\n");
  const fence =
    '<pre><code class="language-redis"># pelscope: autorum panels=table\nPING</code></pre>';
  const tags = [`compare="${seven}"`, 'lesson="nope"', 'server="redis-8.2"'].map((it) => tag(it));
  const page = await host(t, tags.join("") + fence, { head: FENCES });
  const messages = [
    /6 variants/,
    /no lesson "nope"/,
    /redis-7\.4.*valkey-9\.1/,
    /no option "autorum"/,
  ];
  for (const [index, message] of messages.entries()) {
    await page.locator("pel-scope").nth(index).scrollIntoViewIfNeeded();
    await page.getByText(message).waitFor();
  }
  await page.getByText(/panels cannot be "table"/).waitFor();
});

test("server picks the release, and scene loads on demand", async (t) => {
  const embed = await ready(
    await host(t, tag('autorun server="redis-7.2" panels="scene console"')),
  );
  assert.match(
    await embed.evaluate(async (it, nack) => (await it.run(nack))[0].text, NACK),
    /unknown command/,
  );
  await embed.locator("pel-scene").getByText("alice").first().waitFor();
  await screenshot(embed.page(), "embed-scene");
});

test("loading=click fetches nothing until Run is pressed", async (t) => {
  const page = await host(t, tag('loading="click"'));
  const run = page.getByRole("button", { name: "Run", exact: true });
  await run.waitFor();
  await page.waitForLoadState("networkidle");
  const fetched = await page.evaluate(() =>
    performance.getEntriesByType("resource").map((it) => it.name),
  );
  assert.deepEqual(
    fetched.filter((name) => !/(pelscope\.js|\.ico)$/.test(name)),
    [],
  );
  await screenshot(page, "embed-click");
  await run.click();
  await expectOwners(await ready(page), ["alice"]);
});

test("a lesson outlasts a change of language and a move, and is passed once", async (t) => {
  const [{ id, solution }] = (await import("pelscope/lessons")).lessons;
  const page = await host(t, `<pel-scope lesson="${id}"></pel-scope>`);
  const embed = await ready(page);
  await page.evaluate(() =>
    addEventListener("pel-lesson-passed", () => (window.passes = (window.passes ?? 0) + 1)),
  );
  await command(embed, solution.trim());
  await embed.locator(".heading.passed").waitFor({ state: "attached" });
  await embed.evaluate((it) => it.setAttribute("lang", "zh-CN"));
  await embed.locator(".heading.passed", { hasText: /[一-龥]/ }).waitFor({ state: "attached" });
  const before = await embed.locator(".heading.passed").elementHandle();
  await embed.evaluate((it) => it.parentElement.prepend(it));
  await eventually(async () => assert.equal(await before.evaluate((it) => it.isConnected), false));
  await embed.locator(".heading.passed").waitFor({ state: "attached" });
  assert.equal(await page.evaluate(() => window.passes), 1);
});

test("the iframe fits its content and its host's dark theme, from another origin too", async (t) => {
  const site = await serve({ headers: { "Access-Control-Allow-Origin": "*" } });
  for (const folder of ["", site]) {
    const frame = `<iframe title="x" height="50" width="700" src="${folder}embed.html#autorun&script=PING"></iframe>`;
    const loader = folder && `<script type="module" src="${folder}pelscope.js"></script>`;
    const head = `<style>:root { color-scheme: dark }</style>${loader}`;
    const url = await serve({ files: { "host.html": hostPage(frame, { head }) } });
    const page = await open(t, `${url}host.html`, { allow: [site], colorScheme: null });
    const card = page.frameLocator("iframe").locator(".frame");
    await card.getByText("PONG").first().waitFor();
    await eventually(async () => {
      const { height } = await card.boundingBox();
      assert.equal(await page.getAttribute("iframe", "height"), String(Math.ceil(height)));
    });
    assert.notEqual(
      await card.evaluate((it) => getComputedStyle(it).backgroundColor),
      "rgb(255, 255, 255)",
    );
  }
});
