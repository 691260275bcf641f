import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  cells,
  choice,
  expectRows,
  expectText,
  input,
  openExample,
  pel,
  stream,
  transcript,
} from "./page-support.js";
import { command, eventually, open } from "./support.js";

const held = (id, owner = "alice", idle = "0 s") => [id, owner, idle, "1"];

test("typed commands get Redis's replies and fill the tables", async (t) => {
  const page = await openExample(t);
  await command(page, "FLUSHALL");
  await command(page, 'XADD jobs * task "blue mug"');
  await expectText(transcript(page), /"1710000005000-0"/);
  await command(page, "XGROUP CREATE jobs crew 0");
  await command(page, "XREADGROUP GROUP crew dana STREAMS jobs >");
  await expectRows(pel(page, "crew"), [held("1710000005000-0", "dana")]);
  await expectRows(stream(page, "jobs"), [["1710000005000-0", 'task "blue mug"']]);
  await button(page, "+10 s").click();
  await expectRows(pel(page, "crew"), [held("1710000005000-0", "dana", "10 s")]);
  await page.getByText("1 consumer", { exact: true }).click();
  await expectRows(page.getByRole("table", { name: "Consumers of crew" }), [
    ["dana", "1", "10 s", "10 s"],
  ]);
  await command(page, "XACK jobs crew");
  await expectText(transcript(page), /\(error\) ERR wrong number of arguments for 'xack' command/);
  await command(page, "XACK jobs crew 1710000005000-0");
  await expectRows(pel(page, "crew"), []);
});

test("the three XNACK modes are one click each", async (t) => {
  const page = await openExample(t);
  for (const mode of ["SILENT", "FAIL", "FATAL"]) await choice(page, mode).click();
  await expectRows(pel(page, "billing"), [
    ["1-0", "nobody", "–", "0", "released"],
    ["2-0", "nobody", "–", "1", "released"],
    ["3-0", "nobody", "–", "max", "released"],
  ]);
  await expectText(transcript(page), /XNACK orders billing FATAL IDS 1 3-0\s+\(integer\) 1/);
});

test("the example's choices go on working when its entries have run out, and after a reset", async (t) => {
  const page = await openExample(t);
  for (let clicks = 0; clicks < 6; clicks++) await choice(page, "FAIL").click();
  await eventually(async () =>
    assert.equal(
      (await cells(pel(page, "billing"))).filter((row) => row[1] === "nobody").length,
      6,
    ),
  );
  await button(page, "Reset").click();
  await page.getByText("Nothing here yet").waitFor();
  await choice(page, "KEEPREF").click();
  await expectRows(pel(page, "shipping"), [[...held("1-0", "carol"), "dangling"]]);
});

test("a row's action issues the visible command, and the entry's life tells of it", async (t) => {
  const page = await openExample(t);
  await button(pel(page, "shipping"), "Act on 2-0").click();
  await button(page.getByRole("dialog", { name: "Act on 2-0" }), "FATAL").click();
  await expectText(transcript(page), /XNACK orders shipping FATAL IDS 1 2-0/);
  await button(stream(page, "orders"), "2-0").click();
  await expectText(
    page.locator("pel-life .lives"),
    /billing[\s\S]*\+00:05\.0[\s\S]*alice[\s\S]*shipping[\s\S]*carol[\s\S]*FATAL/,
  );
});

test("undo, redo, the timeline and a click on a step show the state then", async (t) => {
  const page = await openExample(t);
  await command(page, "XACK orders billing 1-0 2-0");
  await expectRows(pel(page, "billing"), [["3-0"]]);
  await button(page, "Undo").click();
  await expectRows(pel(page, "billing"), [["1-0"], ["2-0"], ["3-0"]]);
  await button(page, "Redo").click();
  await expectRows(pel(page, "billing"), [["3-0"]]);
  await button(page, "9 set-up steps").click();
  await button(page, "> XADD orders 2-0 item lamp").click();
  await expectRows(stream(page, "orders"), [["1-0"], ["2-0"]]);
  await page.getByRole("slider", { name: "Timeline" }).press("End");
  await expectRows(pel(page, "billing"), [["3-0"]]);
});

test("running from the past sets the later steps aside, and Reset can be undone", async (t) => {
  const page = await openExample(t);
  await button(page, "9 set-up steps").click();
  await button(page, "> XADD orders 2-0 item lamp").click();
  await command(page, "XDEL orders 1-0");
  await page.getByText("7 steps set aside").waitFor();
  await button(page, "Bring back").click();
  await expectRows(pel(page, "billing"), [["1-0"], ["2-0"], ["3-0"]]);
  await button(page, "Reset").click();
  await page.getByText("Nothing here yet").waitFor();
  await button(page, "Undo").click();
  await expectRows(pel(page, "billing"), [["1-0"], ["2-0"], ["3-0"]]);
});

test("set-up steps are folded until they are asked for, or the timeline enters them", async (t) => {
  const page = await openExample(t);
  await command(page, "XLEN orders");
  await expectText(transcript(page), /^\s*9 set-up steps\s+> XLEN orders/);
  await page.getByRole("slider", { name: "Timeline" }).fill("2");
  await expectText(transcript(page), /XADD orders 2-0 item lamp\s+"2-0"/);
});

test("every history that was set aside is listed with its command, a window at a time", async (t) => {
  const page = await openExample(t);
  await page.locator("pel-timeline").evaluate(({ session }) => {
    for (let n = 1; n <= 200; n++) {
      session.seek(9);
      session.run(`XADD orders 5-0 try ${n}`);
    }
  });
  await button(page, "Set aside (199)").click();
  const list = page.getByRole("table", { name: "Set aside" });
  await expectText(list, /try 199\s+1 step after step 9/);
  assert.ok((await cells(list)).length < 20);
  await list.evaluate((table) => table.closest(".scroller").scrollTo(0, 1e6));
  await button(list.getByRole("row", { name: /try 1 / }), "Bring back").click();
  await expectText(stream(page, "orders"), /try 1\s/);
});

test("a step that wakes many readers draws a few, and counts the rest", async (t) => {
  const page = await openExample(t);
  const waits = Array.from(
    { length: 300 },
    (_, n) => `:client r${n}\nXREAD BLOCK 0 STREAMS orders $`,
  );
  await command(page, `${waits.join("\n")}\n:client main\nXADD orders 9-0 item vase`);
  const step = page.locator("pel-console .current");
  await expectText(step, /And 290 more clients/);
  assert.equal(await step.locator("pre").count(), 11);
});

test("a playing clock moves idle times and takes one step of history", async (t) => {
  const page = await openExample(t, { before: (page) => page.clock.install() });
  await page.clock.pauseAt(Date.now() + 600_000);
  await button(page, "Play the clock").click();
  await page.clock.runFor(3000);
  await button(page, "Pause the clock").click();
  await page.clock.runFor(3000);
  await expectRows(
    pel(page, "billing"),
    ["1-0", "2-0", "3-0"].map((id) => held(id, "alice", "3 s")),
  );
  await page.getByText("step 10 of 10", { exact: true }).waitFor();
  await expectText(transcript(page), /clock \+3 s/);
});

test("a client's tab shows that it waits, until another client wakes it", async (t) => {
  const page = await openExample(t);
  await button(page, "New client").click();
  await command(page, "XREAD BLOCK 5000 STREAMS orders $");
  await button(page, "client2 waiting").waitFor();
  await page.getByText("It times out in 5 s.").waitFor();
  await button(page, "main").click();
  await command(page, "XADD orders 9-0 item vase");
  await expectText(transcript(page), /client2 gets its reply:[\s\S]*"vase"/);
  await button(page, "client2").waitFor();
});

test("a wait ends at its timeout, or by disconnecting", async (t) => {
  const page = await openExample(t);
  await command(page, "XREAD BLOCK 5000 STREAMS orders $");
  await button(page, "main waiting").waitFor();
  await button(page, "+10 s").click();
  await expectText(transcript(page), /main gets its reply:\s+\(nil\)/);
  await command(page, "XREAD BLOCK 0 STREAMS orders $");
  await button(page, "main waiting").waitFor();
  await button(page.locator("pel-console .notices"), "Disconnect").click();
  await button(page, "main").waitFor();
});

test("an explanation offers the next command, and help gives syntax, version and example", async (t) => {
  const page = await openExample(t);
  await choice(page, "KEEPREF").click();
  await page.locator("pel-console .current .note button").click();
  await expectText(transcript(page), /> XACK orders shipping 1-0/);
  await expectRows(pel(page, "shipping"), [["2-0"], ["3-0"]]);
  await command(page, "help XNACK");
  await expectText(page.locator("pel-console .current"), /SILENT[\s\S]*8\.8[\s\S]*Example/);
});

test("a paste runs whole, follows its client, and says what it could not read", async (t) => {
  const page = await openExample(t);
  await command(page, ':client b\nXACK orders billing 1-0\nXADD orders * item "open');
  await expectRows(pel(page, "billing"), [["2-0"], ["3-0"]]);
  await page.getByText(/^Line 3:/).waitFor();
  assert.equal(await button(page, "b").getAttribute("aria-pressed"), "true");
});

test("a limit is reported and loses nothing", async (t) => {
  const page = await openExample(t);
  await command(page, ":advance 9999999d");
  await expectText(page.locator("pel-console .notices"), /9999/);
  await expectRows(
    pel(page, "billing"),
    ["1-0", "2-0", "3-0"].map((id) => held(id)),
  );
});

test("markup and odd bytes in names stay text in every view", async (t) => {
  const page = await openExample(t);
  const name = "a<img/src=x/onerror=alert(1)>";
  const staysText = async (view) => {
    await expectText(view, /<img\/src=x/);
    assert.equal(await page.locator("img").count(), 0);
  };
  await command(page, `:client ${name}\nSET s${name} ${name}\nGET s${name}`);
  await command(page, `XGROUP ${name}`);
  await staysText(page.locator("pel-console .clients"));
  await staysText(page.locator("pel-console pre.error"));
  await button(page, `s${name}`).click();
  await staysText(page.locator("pel-stream p"));
  await command(page, `XADD ${name} 1-0 ${name} ${name}\nXGROUP CREATE ${name} ${name} 0`);
  await command(page, `XREADGROUP GROUP ${name} "\\xff${name}" STREAMS ${name} >`);
  await expectRows(pel(page, name), [["1-0", `\\xff${name}`]]);
  await input(page).fill("XLEN ");
  await button(pel(page, name), "1-0").click();
  await page.getByText("1 consumer", { exact: true }).click();
  const views = [
    "pel-prompt #help",
    "pel-console .current .note",
    "pel-choices h2",
    "pel-stream td.fields",
    "pel-life .lives",
    "pel-consumers tbody",
    "pel-scene .stage",
    "pel-scene .narration",
    "pel-life dl",
  ];
  for (const view of views) await staysText(page.locator(view));
  await button(pel(page, name), "Act on 1-0").click();
  await button(page.getByRole("dialog").getByRole("group", { name: "Release" }), "Compare").click();
  await expectRows(pel(page, name).first(), [["1-0", "nobody"]]);
  await staysText(page.locator("pel-comparison .note"));
});

test("long tables draw a window, scroll to their end and follow the last step", async (t) => {
  const page = await openExample(t);
  const adds = Array.from({ length: 3000 }, (_, i) => `XADD big ${i + 1}-0 n ${i}`);
  await command(
    page,
    [...adds, "XGROUP CREATE big g 0", "XREADGROUP GROUP g c STREAMS big >"].join("\n"),
  );
  const table = pel(page, "g");
  const inView = (id) =>
    eventually(async () => {
      const row = await button(table, id).boundingBox();
      const view = await page.locator("pel-pending-search .scroller").boundingBox();
      assert.ok(row.y >= view.y && row.y + row.height <= view.y + view.height + 1);
    });
  await inView("1-0");
  assert.equal(await table.getAttribute("aria-rowcount"), "3001");
  assert.ok((await cells(table)).length < 40);
  assert.ok((await page.locator("pel-console .step").count()) < 40);
  await page
    .locator("pel-pending-search .scroller")
    .evaluate((view) => view.scrollTo(0, view.scrollHeight));
  await inView("3000-0");
  await command(page, "XNACK big g FAIL IDS 1 1500-0");
  await inView("1500-0");
});

test("any key can be chosen, and further groups can be shown", async (t) => {
  const page = await openExample(t);
  const lines = [..."abcdef"].flatMap((n) => [
    `SET s${n} value-${n}`,
    `XGROUP CREATE orders g${n} 0`,
  ]);
  await command(page, lines.join("\n"));
  await button(page, "Show 4 more groups").click();
  await pel(page, "shipping").waitFor();
  await page.getByRole("combobox", { name: "Key" }).selectOption("sc");
  await expectText(page.locator("pel-stream p"), /value-c/);
});

test("the page says so when the wasm cannot load", async (t) => {
  const page = await open(t, "", {
    before: (page) => page.route("**/*.wasm", (route) => route.abort()),
    expected: /Failed to load resource/,
  });
  await expectText(page.getByRole("alert"), /The WebAssembly engine could not load/);
});

test("the page works in Firefox", async (t) => {
  const page = await openExample(t, { browser: "firefox" });
  await command(page, "XNACK orders billing FATAL IDS 1 2-0");
  await expectRows(pel(page, "billing"), [["1-0"], ["2-0", "nobody", "–", "max"], ["3-0"]]);
});
