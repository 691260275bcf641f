import assert from "node:assert/strict";
import { test } from "node:test";
import { button, choice, expectText, openExample, stream, transcript } from "./page-support.js";
import { command, eventually, NARROW } from "./support.js";

/** A lane, or a zone or a consumer in it. */
const place = (page, ...names) =>
  names.reduce(
    (scope, name) => scope.getByRole("group", { name, exact: true }),
    page.locator("pel-scene"),
  );

/** Waits until the cards in a place read so to a screen reader. */
function expectCards(scope, labels) {
  const read = (cards) => cards.map((card) => card.querySelector(".unseen").textContent);
  return eventually(async () =>
    assert.deepEqual(await scope.locator("button.face").evaluateAll(read), labels),
  );
}

/** Runs `act` on the session, and gives each card that then travels with the way that it goes. */
function flights(page, act) {
  return page.locator("pel-scene").evaluate(async (scene, name) => {
    const frame = () => new Promise(requestAnimationFrame);
    await frame();
    for (const animation of scene.shadowRoot.getAnimations()) animation.finish();
    if (name === "undo") scene.session.undo();
    else scene.session.run(name);
    await scene.updateComplete;
    await frame();
    return scene.shadowRoot.getAnimations().flatMap(({ effect }) => {
      const points = effect.getKeyframes().flatMap(({ translate }) => translate ?? []);
      const [from, to] = [points[0], points.at(-1)].map((at) => at?.split(" ").map(parseFloat));
      if (!from || !effect.target.dataset.id) return [];
      const [dx, dy] = [to[0] - from[0], (to[1] ?? 0) - (from[1] ?? 0)];
      const way = dy ? (dy > 0 ? "down" : "up") : dx > 0 ? "right" : "left";
      return `${effect.target.dataset.key} ${way}`;
    });
  }, act);
}

test("the three XNACK modes end side by side, each with its count", async (t) => {
  const page = await openExample(t);
  for (const mode of ["SILENT", "FAIL", "FATAL"]) await choice(page, mode).click();
  await expectCards(place(page, "billing", "Handed back"), [
    "1-0, mug, released, deliveries: 0, SILENT",
    "2-0, lamp, released, deliveries: 1, FAIL",
    "3-0, desk, released, deliveries: max, FATAL",
  ]);
  await expectText(place(page, "billing").locator(".moved .badge"), /^1× → max$/);
  await expectText(page.locator("pel-scene .tag"), /^FATAL$/);
});

test("ACKED waits, KEEPREF leaves a shell and DELREF loses the entry; only loss is red", async (t) => {
  const page = await openExample(t);
  const losses = () => page.locator("pel-scene .narration span.loss, .current .note.loss").count();
  await choice(page, "ACKED").click();
  await expectText(place(page, "shipping"), /still needed/);
  assert.equal(await losses(), 0);
  await choice(page, "XACKDEL").click();
  await expectText(transcript(page), /XACKDEL orders shipping ACKED IDS 1 1-0\s+1\) \(integer\) 1/);
  await choice(page, "KEEPREF").click();
  await choice(page, "DELREF").click();
  await expectCards(place(page, "shipping", "carol"), ["2-0, deleted, dangling, deliveries: 1"]);
  await expectCards(place(page, "shipping", "Lost"), ["3-0, deleted, dropped unfinished, DELREF"]);
  assert.equal(await losses(), 2);
});

test("the choices tell a story from a new order to its takeover after a crash", async (t) => {
  const page = await openExample(t);
  await choice(page, "XADD").click();
  await expectText(transcript(page), /XADD orders 5-0 item/);
  for (const keyword of ["XREADGROUP", "XACK", "XAUTOCLAIM"]) await choice(page, keyword).click();
  await expectText(transcript(page), /XAUTOCLAIM orders billing bob 60000/);
  await expectCards(place(page, "billing", "bob"), []);
  await choice(page, "clock \\+1 min").click();
  await expectText(place(page, "billing", "alice"), /idle 1 min/);
  await choice(page, "XAUTOCLAIM").click();
  await expectCards(place(page, "billing", "bob"), ["2-0, lamp, pending, deliveries: 2, idle 0 s"]);
  await expectCards(place(page, "billing", "Finished"), ["1-0, mug, acknowledged"]);
});

test("cards travel, undo sends them back, and reduced motion keeps them still", async (t) => {
  const page = await openExample(t);
  const read = "XREADGROUP GROUP shipping dave STREAMS orders >";
  assert.deepEqual(await flights(page, "XNACK orders billing FAIL IDS 1 3-0"), [
    "3-0 billing right",
  ]);
  assert.deepEqual(await flights(page, "undo"), ["3-0 billing left"]);
  assert.ok((await flights(page, read)).includes("4-0 shipping down"));
  assert.ok((await flights(page, "undo")).includes("4-0 shipping up"));
  await page.emulateMedia({ reducedMotion: "reduce" });
  assert.deepEqual(await flights(page, read), []);
  assert.equal(await page.locator("pel-scene .trail").count(), 1);
});

test("a waiting reader is drawn until an entry wakes it", async (t) => {
  const page = await openExample(t);
  const read = "XREADGROUP GROUP billing dana BLOCK 0 STREAMS orders >";
  await command(page, `:client a\n${read}\n${read}\n:client b\nXREAD BLOCK 0 STREAMS orders $`);
  await expectText(place(page, "billing", "dana"), /dana\s+waiting/);
  await expectText(place(page, "orders"), /b\s+waiting/);
  await command(page, ":client main\nXADD orders 5-0 item vase");
  await expectText(place(page, "billing", "dana"), /vase/);
  assert.equal(await page.locator("pel-scene .waits").count(), 0);
});

test("a card opens its whole payload, its life and its actions", async (t) => {
  const page = await openExample(t);
  const add = `XADD orders 5-0 body ${"x".repeat(9000)}END second 2`;
  await command(page, `${add}\nXREADGROUP GROUP billing dana STREAMS orders >`);
  await place(page, "billing", "dana").getByRole("button", { name: /^5-0/ }).click();
  const life = page.locator("pel-life");
  await button(life, "Show the whole payload").click();
  await expectText(life.locator("dl"), /^body\sx{9000}END\ssecond\s2$/);
  await life.getByText("Act on 5-0").click();
  await button(life, "SILENT").click();
  await expectText(life.locator(".lives"), /Delivered to dana[\s\S]*Released with SILENT/);
});

test("a large stream shows stacks and the card that moved, and its table is a click away", async (t) => {
  const page = await openExample(t);
  const times = (n, line) => Array.from({ length: n }, (_, i) => line(i + 1));
  const script = [
    "XGROUP CREATE big g 0 MKSTREAM",
    ...times(4000, (n) => `XADD big ${n}-0 n ${n}`),
    ...times(40, (n) => `XREADGROUP GROUP g c${n} COUNT 100 STREAMS big >`),
    "XACK big g 3950-0",
  ];
  await command(page, script.join("\n"));
  await expectCards(place(page, "g"), ["3950-0, 3950, acknowledged"]);
  await expectText(place(page, "g"), /c40\s+99[\s\S]*36 more, who hold 3,600/);
  await expectText(place(page, "big"), /3,948 earlier[\s\S]*3950-0/);
  await button(page, "Stream as a table").click();
  await eventually(async () => assert.ok((await stream(page, "big").boundingBox()).y < 900));
  await expectText(stream(page, "big"), /3950-0/);
});

test("on a phone, a choice and the card that it moves are in view together", async (t) => {
  const page = await openExample(t, {
    viewport: { ...NARROW, height: 700 },
    reducedMotion: "reduce",
  });
  await choice(page, "SILENT").click();
  await button(page.locator("pel-choices"), "Delete").click();
  await choice(page, "DELREF").click();
  const lost = await place(page, "shipping", "Lost").boundingBox();
  const choices = await page.locator("pel-choices").boundingBox();
  assert.ok(lost.y > 0 && lost.y + lost.height <= choices.y && choices.y + choices.height <= 701);
});

/** In the page: takes random steps, and lists each card that the engine's tables contradict. */
async function wander(scene) {
  const { session, shadowRoot } = scene;
  let seed = 15;
  const pick = (...items) => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length];
  };
  const zones = { acknowledged: "finished", noAck: "finished", dropped: "lost", missed: "lost" };
  const [faults, standings] = [[], new Set()];
  for (let step = 0; step < 300; step++) {
    const { view } = session.playground;
    const [group, who] = [pick("billing", "shipping"), pick("alice", "bob", "carol")];
    const id = pick(...view.rows("orders", 0, 999).slice(-6)).id;
    const line = pick(
      `XADD orders ${step + 5}-0 item n${step}`,
      `XADD orders ${step + 5}-0 item n${step}`,
      `XREADGROUP GROUP ${group} ${who} COUNT 2 ${pick("", "", "NOACK")} STREAMS orders >`,
      `XREADGROUP GROUP ${group} ${who} COUNT 1 STREAMS orders >`,
      `XNACK orders ${group} ${pick("SILENT", "FAIL", "FATAL")} IDS 1 ${id}`,
      `XACKDEL orders ${group} ${pick("KEEPREF", "DELREF", "ACKED")} IDS 1 ${id}`,
      `XCLAIM orders ${group} ${who} 0 ${id}`,
      pick(`XDEL orders ${id}`, `XGROUP SETID orders ${group} ${id}`, ":advance 1s"),
      "undo",
    );
    if (line !== "undo") session.run(line);
    else if (session.playground.position > 9) session.undo();
    await scene.updateComplete;

    const rows = view.rows("orders", 0, 999);
    for (const [column, name] of ["billing", "shipping"].entries()) {
      const pel = view.pending("orders", name, 0, 999);
      const expected = rows.flatMap(({ id, cells, fields }) => {
        const { standing } = cells[column];
        const row = pel.find((it) => it.id === id);
        const where = row ? (row.owner ?? "released") : zones[standing];
        return where ? [[id, where, standing, row?.deliveries, fields === null].join()] : [];
      });
      const lane = shadowRoot.querySelector(`.lane[aria-label=${name}]`);
      const drawn = [...lane.querySelectorAll("[data-id]")].map((card) => {
        const where = card.closest(".desk")?.ariaLabel ?? card.closest(".zone").classList[1];
        const deliveries = card.querySelector(".badge")?.dataset.count;
        standings.add(card.classList[1]);
        return [
          card.dataset.id,
          where,
          card.classList[1],
          deliveries,
          card.matches(".shell"),
        ].join();
      });
      const stacks = [...lane.querySelectorAll(".stack")].map((stack) => Number(stack.textContent));
      const total = stacks.reduce((sum, count) => sum + count, drawn.length);
      if (total !== expected.length || drawn.some((card) => !expected.includes(card)))
        faults.push({ step, line, drawn, expected });
    }
  }
  return { faults: faults.slice(0, 1), standings: standings.size };
}

test("on a seeded history, the cards and stacks agree with the engine's tables", async (t) => {
  const page = await openExample(t, { reducedMotion: "reduce" });
  assert.deepEqual(await page.locator("pel-scene").evaluate(wander), { faults: [], standings: 7 });
});
