// Streams as production has them: long IDs and names, and hundreds of pending entries.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  choice,
  expectText,
  openExample,
  pel,
  stream,
  transcript,
} from "./page-support.js";
import { command, eventually, NARROW, WIDE } from "./support.js";

const KEY = "prod:eu-west-1:checkout:order-events";
const GROUPS = ["payment-reconciliation", "warehouse-dispatcher", "analytics-sink"];
const IDS = Array.from({ length: 200 }, (_, n) => `${1710000000000 + n}-10`);

/** In analytics-sink, the oldest `released` entries have been handed back. */
async function openStuck(t, released, options) {
  const page = await openExample(t, options);
  const script = [
    "FLUSHALL",
    ...IDS.map((id) => `XADD ${KEY} ${id} payload '{"order":88000,"customer":"cus_9f8a7b6c5d"}'`),
    ...GROUPS.flatMap((group) => [
      `XGROUP CREATE ${KEY} ${group} 0`,
      `XREADGROUP GROUP ${group} ${group}-7d9f8b6c5-x1k2p STREAMS ${KEY} >`,
    ]),
    ":advance 135m",
    `XNACK ${KEY} ${GROUPS[2]} FATAL IDS ${released} ${IDS.slice(0, released).join(" ")}`,
    `XDEL ${KEY} ${IDS[1]}`,
  ];
  await command(page, script.join("\n"));
  await stream(page, KEY).waitFor();
  return page;
}

const overflow = (table) =>
  table.evaluate((element) => element.offsetWidth - element.closest(".scroller").clientWidth);

for (const viewport of [WIDE, NARROW]) {
  test(`long IDs and names leave a PEL whole at ${viewport.width} px`, async (t) => {
    const page = await openStuck(t, 2, { viewport });
    for (const group of GROUPS) assert.equal(await overflow(pel(page, group)), 0, group);
    if (viewport === WIDE) assert.equal(await overflow(stream(page, KEY)), 0);
  });
}

test("the choices stay on a stream that has only released entries", async (t) => {
  const page = await openStuck(t, 200);
  await command(
    page,
    GROUPS.slice(0, 2)
      .map((it) => `XGROUP DESTROY ${KEY} ${it}`)
      .join("\n"),
  );
  await expectText(page.locator("pel-choices h2"), /1710000000000-10 is waiting to be claimed/);
  await choice(page, "DELREF").click();
  await expectText(
    transcript(page),
    /XACKDEL prod\S+ analytics-sink DELREF IDS 1 1710000000000-10/,
  );
});

test("an entry that the history never saw delivered is not said to be skipped", async (t) => {
  const page = await openExample(t);
  await command(page, "XGROUP CREATE orders loaded 2-0");
  await expectText(stream(page, "orders"), /not pending/);
  assert.doesNotMatch(await stream(page, "orders").innerText(), /skipped/);
});

test("the latest reply stays in view when the window narrows", async (t) => {
  const page = await openStuck(t, 2);
  const below = () =>
    transcript(page).evaluate((log) => log.scrollHeight - log.scrollTop - log.clientHeight);
  await eventually(async () => assert.ok((await below()) < 10));
  await page.setViewportSize(NARROW);
  await eventually(async () => assert.ok((await below()) < 10));
});

test("a jump down a long PEL never leaves the keyboard on another entry's button", async (t) => {
  const page = await openStuck(t, 2);
  const table = pel(page, GROUPS[2]);
  await button(table, `Act on ${IDS[3]}`).focus();
  await table.evaluate((element) => element.closest(".scroller").scrollTo({ top: 150 * 30 }));
  await expectText(table, new RegExp(IDS[150]));
  assert.equal(await table.locator(":focus").count(), 0);
});
