import assert from "node:assert/strict";
import test from "node:test";
import { checkAccessibility, command, eventually, NARROW, screenshot } from "./support.js";
import {
  COLUMN,
  DELIVER,
  expectOwners,
  history,
  host,
  press,
  ready,
  tag,
} from "./support-embed.js";

const [ADD, CREATE, READ] = DELIVER.split("\n");
const CLAIM = "XCLAIM orders billing bob 0 1-0";

test("the reader steps through the script, and may type between its commands", async (t) => {
  const embed = await ready(await host(t, tag("")));
  assert.deepEqual(await history(embed), []);
  await press(embed, "Step");
  await command(embed, "XLEN orders");
  await press(embed, "Step");
  await embed.getByText("2 of 3", { exact: true }).waitFor();
  await press(embed, "Step back");
  await embed.getByText("1 of 3", { exact: true }).waitFor();
  await press(embed, "Run all");
  assert.deepEqual(await history(embed), [ADD, "XLEN orders", CREATE, READ]);
  await expectOwners(embed, ["alice"]);

  await press(embed, "Run to line 1");
  assert.deepEqual(await history(embed), [ADD]);
  await press(embed, "Back to the start");
  assert.deepEqual(await history(embed), []);
});

test("the reader edits the script, and Reset brings back the author's", async (t) => {
  const embed = await ready(await host(t, tag()));
  await press(embed, "Edit");
  await embed.getByRole("textbox", { name: "Script" }).fill(DELIVER.replace("alice", "carol"));
  await press(embed, "Run script");
  await expectOwners(embed, ["carol"]);
  await command(embed, CLAIM);
  await expectOwners(embed, ["bob"]);
  await press(embed, "Reset");
  await expectOwners(embed, ["alice"]);
  assert.deepEqual(await history(embed), [ADD, CREATE, READ]);
});

test("the result opens in the full playground", async (t) => {
  const page = await host(t, tag());
  const embed = await ready(page);
  await command(embed, CLAIM);
  const opened = page.context().waitForEvent("page");
  await embed.getByRole("link", { name: "Open in playground" }).click();
  await expectOwners(await opened, ["bob"]);
});

test("a pasted transcript steps with its IDs mapped and its clients kept", async (t) => {
  const script = `> XADD orders * item mug
"1526919030474-55"
> XGROUP CREATE orders billing 0
OK
:client worker
> XREADGROUP GROUP billing alice STREAMS orders >
> XCLAIM orders billing bob 0 1526919030474-55`;
  const embed = await ready(await host(t, tag("", script)));
  await press(embed, "Step");
  assert.match(await embed.locator(".listing [aria-current]").innerText(), /XGROUP/);
  await press(embed, "Run all");
  await expectOwners(embed, ["bob"]);
  const client = await embed.evaluate(({ playground }) => playground.view.log(3, 1)[0].client);
  assert.equal(client, "worker");
});

test("highlighted blocks read as plain ones do", async (t) => {
  const lines = [ADD, CREATE, READ];
  const each = (wrap, glue = "") => lines.map(wrap).join(glue);
  const blocks = [
    `<pre><button>Copy</button><code>${each((l) => `<span class="line"><b>${l}</b></span>`, "\n")}</code></pre>`,
    `<pre><code>${each((l) => `<span>${l}<br></span>`)}</code></pre>`,
    `<pre><code>${each((l) => `<div><div>${l}</div></div>`)}</code></pre>`,
    `<pre>${each((l, i) => `<span class="linenos">${i + 1}</span>${l}`, "\n")}</pre>`,
    `<table><tr><td class="linenos"><pre>1\n2\n3</pre></td><td><pre>${DELIVER}</pre></td></tr></table>`,
    `\n${each((l) => `    ${l}\n`)}  `,
  ];
  const page = await host(t, blocks.map((block) => `<pel-scope>${block}</pel-scope>`).join(""));
  const scripts = await page.locator("pel-scope").evaluateAll((all) => all.map((e) => e.script));
  assert.deepEqual(scripts, Array(blocks.length).fill(DELIVER));
});

test("the set-up is hidden and cannot be undone, unless it fails", async (t) => {
  const page = await host(t, tag(`setup="${DELIVER}"`, CLAIM) + tag('setup="XADD orders"', ""));
  const embed = await ready(page);
  await expectOwners(embed, ["alice"]);
  assert.equal(await embed.getByText("XGROUP").count(), 0);
  assert.ok(await embed.getByRole("button", { name: "Step back" }).isDisabled());
  await (await ready(page, 1)).getByText(/set-up went wrong: XADD orders.*wrong number/).waitFor();
});

test("a line that cannot be read is named", async (t) => {
  const embed = await ready(await host(t, tag("autorun", `${ADD}\n:advance soon\n${CREATE}`)));
  await embed.getByText(/^Line 2: /).waitFor();
});

test("each command is marked as run or failed, and a reply that names one is not", async (t) => {
  const [failing, working] = [`> ${CREATE}`, `> ${CREATE} MKSTREAM`];
  const reply = "(error) ERR The XGROUP subcommand requires the key to exist.";
  const embed = await ready(await host(t, tag("", `${failing}\n${reply}\n${working}\nOK`)));
  await press(embed, "Run all");
  await embed.getByText("2 of 2", { exact: true }).waitFor();
  assert.deepEqual(await embed.locator(".line.failed").allInnerTexts(), [failing]);
  assert.deepEqual(await embed.locator(".line.ran").allInnerTexts(), [working]);
});

test("the clients' tabs appear once there is a second client, or one waits", async (t) => {
  const page = await host(t, tag() + tag("autorun", ":client worker\nPING"));
  const embed = await ready(page);
  const tabs = (scope) => scope.getByRole("group", { name: "Clients" });
  await expectOwners(embed, ["alice"]);
  assert.equal(await tabs(embed).count(), 0);
  await command(embed, "XREAD BLOCK 0 STREAMS orders $");
  await tabs(embed).waitFor();
  await tabs(await ready(page, 1)).waitFor();
});

test("the panels that load on demand show when named, or when an entry is chosen", async (t) => {
  const embed = await ready(await host(t, tag()));
  await embed.getByRole("button", { name: "1-0", exact: true }).first().click();
  await embed.getByRole("heading", { name: "Life of 1-0" }).waitFor();

  const named = await ready(await host(t, tag('autorun panels="timeline consumers diagram"')));
  await named.getByRole("slider").waitFor();
  await named.getByRole("table", { name: "Consumers of billing" }).waitFor();
  await named.getByRole("figure", { name: /^Transitions/ }).waitFor();
});

test("panels, theme and language can change while the state stays", async (t) => {
  const embed = await ready(await host(t, tag('autorun panels="console"')));
  await command(embed, CLAIM);
  assert.equal(await embed.getByRole("table").count(), 0);
  const set = (name, value) => embed.evaluate((e, pair) => e.setAttribute(...pair), [name, value]);
  await set("panels", "pending");
  await expectOwners(embed, ["bob"]);
  assert.equal(await embed.getByLabel("Command", { exact: true }).count(), 0);

  const colour = () => embed.locator(".frame").evaluate((e) => getComputedStyle(e).backgroundColor);
  assert.equal(await colour(), "rgb(255, 255, 255)");
  await set("theme", "dark");
  assert.notEqual(await colour(), "rgb(255, 255, 255)");
  await set("lang", "zh-CN");
  await embed.getByRole("button", { name: "重置" }).waitFor();
  assert.equal((await history(embed)).at(-1), CLAIM);
});

test("the language comes from the attribute, then the page, then the browser", async (t) => {
  const page = await host(t, tag() + tag('lang="en"'), { lang: "zh-Hans" });
  const [step] = await (await ready(page)).evaluate(async (embed) =>
    (await embed.run("XACK orders billing 1-0")).map(({ explanation }) => explanation.join()),
  );
  assert.match(step, /确认/);
  await (await ready(page, 1)).getByRole("button", { name: "Reset" }).waitFor();
  const unmarked = await ready(await host(t, tag(), { lang: "", locale: "zh-CN" }));
  await unmarked.getByRole("button", { name: "重置" }).waitFor();
});

test("compare tries the last command's modes, or the author's variants", async (t) => {
  const variants = `${CLAIM}\n${CLAIM.replace("bob", "carol")}`;
  const nack = `${DELIVER}\nXNACK orders billing FAIL IDS 1 1-0`;
  const page = await host(
    t,
    tag("compare", nack) + tag(`compare="${variants}"`) + tag("compare", "PING"),
  );
  const modes = await ready(page);
  for (const name of [/SILENT/, /FAIL/, /FATAL/])
    await modes.getByRole("heading", { name }).waitFor();
  await command(modes, CLAIM);
  await expectOwners(modes, ["bob", "bob", "bob"]);
  await expectOwners(await ready(page, 1), ["bob", "carol"]);
  await (await ready(page, 2)).getByText("no modes to compare").waitFor();
});

test("the reader compares a command's modes, and comes back", async (t) => {
  const embed = await ready(await host(t, tag()));
  await embed
    .getByRole("button", { name: /Compare/ })
    .last()
    .click();
  await embed.getByRole("heading", { name: /NOACK/ }).first().waitFor();
  await press(embed, "Close the comparison");
  await expectOwners(embed, ["alice"]);
});

test("an embed continues from an earlier one, and follows its changes", async (t) => {
  const page = await host(t, tag('id="first"') + tag('continues="first" autorun', CLAIM));
  const second = await ready(page, 1);
  await expectOwners(second, ["bob"]);
  await command(second, "XLEN orders");

  const first = await ready(page);
  assert.deepEqual(await history(first), []);
  await press(first, "Run all");
  await command(first, "XADD orders 2-0 item pen");
  const expected = [ADD, CREATE, READ, "XADD orders 2-0 item pen", CLAIM, "XLEN orders"];
  await eventually(async () => assert.deepEqual(await history(second), expected));
  await second.getByText("1 of 1", { exact: true }).waitFor();
});

test("continuing from nothing, or from a later embed, fails with the cause", async (t) => {
  const page = await host(t, tag('continues="b"') + tag('id="b"'));
  await page.getByText('No earlier <pel-scope> has the id "b"').waitFor();
  assert.ok(await page.locator("pel-scope > pre").first().isVisible());
});

test("methods drive it and events report it", async (t) => {
  const page = await host(t, `<div style="height:5000px"></div>${tag("")}`);
  const result = await page.evaluate(async () => {
    const events = [];
    for (const type of ["pel-ready", "pel-run"]) {
      document.addEventListener(type, ({ detail }) => events.push(detail?.steps[0].text ?? type));
    }
    const embed = document.querySelector("pel-scope");
    await embed.step();
    const [{ text }] = await embed.run("XLEN orders");
    await embed.reset();
    const { position } = embed.playground;
    embed.script = "PING";
    await embed.runAll();
    return { events, text, position };
  });
  assert.deepEqual(result, {
    events: ["pel-ready", '"1-0"', "(integer) 1", "pel-ready", "PONG"],
    text: "(integer) 1",
    position: 0,
  });
});

test("a lesson can be embedded and passed, and stores nothing", async (t) => {
  const { lessons } = await import("pelscope/lessons");
  const [{ id, solution }] = lessons;
  const page = await host(t, `<pel-scope lesson="${id}"></pel-scope>`);
  const embed = await ready(page);
  const passed = page.evaluate(
    () => new Promise((done) => addEventListener("pel-lesson-passed", (e) => done(e.detail.id))),
  );
  for (const line of solution.trim().split("\n")) await command(embed, line);
  assert.equal(await passed, id);
  assert.equal(await page.evaluate(() => localStorage.length + sessionStorage.length), 0);
});

for (const [name, viewport, theme] of [
  ["column", COLUMN, "light"],
  ["phone", NARROW, "dark"],
]) {
  test(`it fits a ${name} and is accessible there`, async (t) => {
    const script = `# Deliver one order\n${DELIVER}\nXNACK orders billing FAIL IDS 1 1-0`;
    const page = await host(t, tag(`theme="${theme}"`, script), {
      viewport,
      reducedMotion: "reduce",
    });
    const embed = await ready(page);
    await press(embed, "Run to line 4");
    await expectOwners(embed, ["alice"]);
    await screenshot(page, `embed-${name}`);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
    await checkAccessibility(page);
  });
}

test("on a touch screen the controls fit a finger, and no field makes the page zoom", async (t) => {
  const embed = await ready(await host(t, tag(""), { viewport: NARROW, hasTouch: true }));
  const step = embed.getByRole("button", { name: "Step", exact: true });
  assert.ok((await step.boundingBox()).height >= 36);
  await step.tap();
  assert.deepEqual(await history(embed), [ADD]);
  await press(embed, "Edit");
  await embed.getByRole("textbox", { name: "Script" }).waitFor();
  const sizes = await embed
    .getByRole("textbox")
    .evaluateAll((all) => all.map((field) => getComputedStyle(field).fontSize));
  assert.deepEqual(sizes, ["16px", "16px"]);
});
