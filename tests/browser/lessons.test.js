import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { lessons } from "pelscope/lessons";
import { checkAccessibility, command, eventually, NARROW, open, serve, WIDE } from "./support.js";

const FORMAT_1 = JSON.parse(
  readFileSync(new URL("fixtures/lesson-progress-1.json", import.meta.url)),
);
const [first, second, third] = lessons;

const see = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();
const click = (page, role, name) => page.getByRole(role, { name }).first().click();
const trap = (page) => page.locator("pel-goals").getByRole("alert");
const stored = (page) =>
  page.evaluate(() =>
    Object.fromEntries(Object.entries(localStorage).filter(([key]) => key.includes("lesson"))),
  );
const storing = (items) => (page) =>
  page.addInitScript((items) => Object.assign(localStorage, items), items);

async function solve(page, lesson, done = "Lesson complete") {
  for (const line of lesson.solution.split("\n")) await command(page, line);
  await see(page, done);
}

test("a learner predicts, errs, undoes, passes, and finds it kept", async (t) => {
  const page = await open(t, "#lessons");
  await see(page, "0 of 12 done");
  await checkAccessibility(page);
  await click(page, "link", "Start the first lesson");

  await click(page, "button", "Make a prediction");
  await click(page, "button", "2 entries: 1-0 is removed");
  await see(page, "Not quite.");
  await see(page, "(integer) 3");
  await page.getByRole("button", { name: /nothing is removed.*the right answer/ }).waitFor();
  await click(page, "button", "On to the task");
  await see(page, "0 of 3 goals met");

  await page
    .locator("pel-lesson")
    .getByLabel("Command", { exact: true })
    .and(page.locator(":focus"))
    .waitFor();
  await command(page, "XACK orders billing 1-0");
  await see(page, "1 of 3 goals met");
  await command(page, "XREADGROUP GROUP billing bob COUNT 1 STREAMS orders >");
  await see(page, "To do: 3-0");
  await command(page, "XDEL orders 2-0");
  await command(page, "XLEN orders");
  assert.match(await trap(page).innerText(), /XDEL orders 2-0\s+That deleted an order/);
  await checkAccessibility(page);
  await click(page, "button", "Undo that step");
  await trap(page).waitFor({ state: "detached" });
  assert.deepEqual(await stored(page), {});

  await solve(page, first);
  await see(page, "Acknowledge after the work is done");
  await checkAccessibility(page);
  await click(page, "link", "Next lesson");
  await see(page, second.title);
  await page.goBack();
  await see(page, "Lesson complete");
  await page.reload();
  await click(page, "link", "All lessons");
  await see(page, "1 of 12 done");
});

test("every lesson opens from its link, fits a phone, and can be passed", async (t) => {
  const page = await open(t, "#lessons", { viewport: NARROW });
  for (const lesson of lessons) {
    await page.evaluate((id) => location.assign(`#lessons/${id}`), lesson.id);
    await page.getByRole("heading", { name: lesson.title }).waitFor();
    await solve(page, lesson);
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    assert.ok(width <= NARROW.width, `${lesson.id} is ${width} px wide`);
  }
  await click(page, "link", "All lessons");
  await see(page, "12 of 12 done");
});

test("a prediction is about the set-up, whatever has been typed since", async (t) => {
  const page = await open(t, `#lessons/${third.id}`);
  await command(page, "XADD orders 9-0 item rug");
  await see(page, "Rescue alice's orders");
  await click(page, "button", "Predict");
  await click(page, "button", "Nothing");
  await see(page, "Right.");
  assert.match(await page.locator("pel-prediction pre").last().innerText(), /\(nil\)$/);
  await click(page, "button", "Next question");
  await see(page, "race to rescue");
  await page.getByText("How this was set up").click();
  await see(page, ":advance 10m");
  await page.getByText("Solutions", { exact: true }).click();
  await click(page, "button", "XCLAIM orders billing bob 60000 1-0 2-0");
  await page.locator("pel-lesson").getByLabel("Command", { exact: true }).press("Enter");
  await see(page, "1 of 2 goals met");
});

test("lessons load only when opened, and Chinese only when chosen", async (t) => {
  const bodies = [];
  const before = (page) => page.on("response", (response) => bodies.push(response.text()));
  const downloaded = async (text) =>
    (await Promise.all(bodies)).some((body) => body.includes(text));
  const page = await open(t, "", { before });
  await command(page, "PING");
  const engines = [];
  page.on("request", (request) => request.url().endsWith(".wasm") && engines.push(request.url()));
  assert.equal(await downloaded(first.title), false);

  await click(page, "link", "Lessons");
  await click(page, "link", first.title);
  await see(page, "Your task");
  await command(page, "XACK orders billing 1-0");
  assert.deepEqual(
    [await downloaded(first.title), await downloaded("读到不等于做完")],
    [true, false],
  );

  await click(page, "button", "中文");
  await see(page, "读到不等于做完");
  await see(page, "已达成 1 / 3 个目标");
  assert.deepEqual(engines, []);
});

for (const [name, options] of Object.entries({
  "dark, narrow and Chinese": { colorScheme: "dark", viewport: NARROW, locale: "zh-CN" },
  "dark and wide": { colorScheme: "dark", viewport: WIDE },
})) {
  test(`axe finds nothing when ${name}`, async (t) => {
    const page = await open(t, "#lessons", { ...options, before: storing(FORMAT_1) });
    await page.locator(`a[href="#lessons/${third.id}"]`).waitFor();
    await checkAccessibility(page);
    await page.locator(`a[href="#lessons/${third.id}"]`).click();
    await page.locator("pel-lesson .stage > .primary").click();
    await page.locator("pel-prediction .options button").first().click();
    for (const summary of await page.locator("pel-lesson .after summary").all())
      await summary.click();
    await page
      .locator("pel-lesson pel-prompt")
      .getByLabel(/^(Command|命令)$/)
      .fill("XCLAIM orders billing bob 0 1-0 3-0");
    await page.keyboard.press("Enter");
    await trap(page).waitFor();
    await checkAccessibility(page);
  });
}

for (const viewport of [NARROW, { width: 1366, height: 650 }]) {
  test(`at ${viewport.width} px, a trap and a pass are in view with the prompt`, async (t) => {
    const page = await open(t, `#lessons/${third.id}`, { viewport });
    const prompt = page.locator("pel-lesson").getByLabel("Command", { exact: true });
    const inView = (locator) =>
      eventually(async () => {
        const { y, height } = await locator.boundingBox();
        assert.ok(height > 0 && y >= 0 && y + height <= viewport.height);
      });
    await click(page, "button", "Your task");
    await page.getByText("Hint", { exact: true }).click();
    await command(page, "XACK orders billing 1-0");
    for (const part of [trap(page), prompt]) await inView(part);
    await click(page, "button", "Undo that step");
    await solve(page, third);
    for (const part of [page.getByText("Lesson complete"), prompt]) await inView(part);
  });
}

test("a lesson shows one part at a time, and keeps its answers when it is left", async (t) => {
  const page = await open(t, `#lessons/${first.id}`);
  await see(page, "The task works on Redis 7.0 or later, and on Valkey.");
  await click(page, "button", "Make a prediction");
  await page.getByText("Three orders are in the stream").waitFor({ state: "detached" });
  await click(page, "button", "2 entries: 1-0 is removed");
  await click(page, "link", "All lessons");
  await see(page, "The task needs Redis 8.8 or later.");
  await page.goBack();
  await see(page, "Not quite.");

  await page.locator("summary", { hasText: "In production" }).click();
  const href = await page.getByRole("link", { name: "worker-8.8.py" }).getAttribute("href");
  assert.match(await (await fetch(href)).text(), /XNACK/);
});

test("an unknown link says so above the list", async (t) => {
  const page = await open(t, "#lessons/nope");
  await see(page, "There is no lesson called “nope”.");
  await see(page, first.title);
});

test("progress of format 1 opens, and is what is written", async (t) => {
  const page = await open(t, "#lessons", { before: storing(FORMAT_1) });
  await see(page, "2 of 12 done");
  await click(page, "link", "Continue with lesson 2");
  await solve(page, second);
  const record = FORMAT_1[`pelscope.lesson.${first.id}`];
  assert.deepEqual(await stored(page), { ...FORMAT_1, [`pelscope.lesson.${second.id}`]: record });
});

test("two tabs keep each other's progress", async (t) => {
  const page = await open(t, `#lessons/${first.id}`);
  const other = await page.context().newPage();
  await other.goto(page.url().replace(first.id, third.id));
  await solve(other, third);
  await click(other, "link", "All lessons");
  await solve(page, first);
  await see(other, "2 of 12 done");
  assert.deepEqual(await stored(page), FORMAT_1);
});

test("a damaged record is named and replaced, and a newer one is kept", async (t) => {
  const newer = { [`pelscope.lesson.${second.id}`]: '{"format":2,"stars":3}' };
  const before = storing({ [`pelscope.lesson.${first.id}`]: '{"form', ...newer });
  const page = await open(t, `#lessons/${first.id}`, { before });
  await see(page, "could not be read");
  await solve(page, first);
  await see(page, "saved by a newer pelscope");
  await click(page, "link", "Next lesson");
  await see(page, second.title);
  await solve(page, second);
  assert.deepEqual(await stored(page), {
    [`pelscope.lesson.${first.id}`]: '{"format":1,"done":true}',
    ...newer,
  });
});

for (const [name, script] of Object.entries({
  blocked: `Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("no", "SecurityError"); } })`,
  full: `Storage.prototype.setItem = () => { throw new DOMException("no", "QuotaExceededError"); }`,
})) {
  test(`with storage ${name}, progress lasts as long as the tab`, async (t) => {
    const before = (page) => page.addInitScript(script);
    const page = await open(t, `#lessons/${first.id}`, { before });
    await solve(page, first);
    await see(page, "not letting progress be saved");
    await click(page, "link", "All lessons");
    await see(page, "1 of 12 done");
  });
}

test("an embedded lesson is judged, tells its host, and stores nothing", async (t) => {
  const html = `<!doctype html><html lang="en"><title>Host</title>
    <script type="module" src="pelscope.js"></script>
    <main><h1>Host</h1><pel-scope lesson="nope"></pel-scope><pel-scope lesson="${third.id}"></pel-scope></main>
    <script>addEventListener("pel-lesson-passed", (event) => document.title = event.detail.id)</script>`;
  const engines = [];
  const before = (page) =>
    page.on("request", (request) => request.url().endsWith(".wasm") && engines.push(request.url()));
  const page = await open(t, `${await serve({ files: { "host.html": html } })}host.html`, {
    before,
  });
  await see(page, 'There is no lesson "nope"');
  await solve(page, third);
  await eventually(async () => assert.equal(await page.title(), third.id));
  assert.equal(await page.evaluate(() => localStorage.length + sessionStorage.length), 0);
  assert.equal(engines.length, 1);
  await page.locator("pel-lesson pel-scene").getByText("carol").first().waitFor();
  await checkAccessibility(page);
});
