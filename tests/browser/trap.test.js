import assert from "node:assert/strict";
import { test } from "node:test";
import { database, dialog, downloaded, expectStep, message, saved } from "./keep-support.js";
import { button, expectText, openExample, stream } from "./page-support.js";
import { command, eventually, goToTab } from "./support.js";

/**
 * No input is known to trap the engine, so this stands between the page and the wasm, and runs a
 * real `unreachable` in the export that `window.name` names. An instance that trapped stays broken.
 */
function breakable() {
  const bytes = "0,97,115,109,1,0,0,0,1,4,1,96,0,0,3,2,1,0,7,5,1,1,102,0,0,10,5,1,3,0,0,11";
  const module = new WebAssembly.Module(Uint8Array.from(bytes.split(",")));
  const trap = new WebAssembly.Instance(module).exports.f;
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = async (...args) => {
    const made = await instantiateStreaming(...args);
    const exports = { ...made.instance.exports };
    let broken = false;
    for (const [name, call] of Object.entries(exports)) {
      if (!/^(engine|columns)_/.test(name)) continue;
      exports[name] = (...values) => {
        const [doomed, always] = window.name.split(" ");
        if (name.split("_")[1] === doomed) {
          broken = true;
          if (!always) window.name = "";
        }
        return broken ? trap() : call(...values);
      };
    }
    return { ...made, instance: { exports } };
  };
}

const trapIn = (page, name) =>
  page.evaluate((to) => void Object.assign(window, { name: to }), name);

async function withWork(t, ...scripts) {
  const before = (page) => Promise.all([breakable, ...scripts].map((s) => page.addInitScript(s)));
  const page = await openExample(t, { before });
  await command(page, "XADD orders 5-0 item before");
  await expectStep(page, 10, 10);
  return page;
}

async function expectRestored(page) {
  await expectText(message(page), /internal fault.*restored up to the step that failed/);
  await expectStep(page, 10, 10);
  await command(page, "XADD orders 7-0 item after");
  await expectText(stream(page, "orders"), /before.*after/s);
}

for (const [where, name] of [
  ["a command", "runScript"],
  ["drawing a command's result", "rows"],
]) {
  test(`a trap in ${where} is reported, and the history before it restored`, async (t) => {
    const page = await withWork(t);
    await trapIn(page, name);
    await command(page, "XADD orders 6-0 item fatal");
    await expectRestored(page);
    await page.reload();
    await expectStep(page, 11, 11);
    assert.equal(await message(page).innerText(), "");
  });
}

test("the history is restored even where storage is blocked", async (t) => {
  const page = await withWork(t, () => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
  });
  await expectText(message(page), /blocks storage/);
  await trapIn(page, "runScript");
  await command(page, "PING");
  await expectRestored(page);
});

test("a trap in a comparison restores it as it was", async (t) => {
  const page = await withWork(t);
  await goToTab(page, "Compare");
  await command(page, "XCLAIM orders billing carol 0 1-0");
  await eventually(async () => assert.match(JSON.stringify(await database(page)), /carol/));
  await trapIn(page, "tick");
  await page.getByRole("button", { name: /^Play/ }).click();
  await expectText(message(page), /internal fault/);
  await expectText(page.getByRole("group", { name: "FATAL", exact: true }), /carol/);
});

test("work that traps whenever it is opened gives way to the example, and is not lost", async (t) => {
  const page = await withWork(t);
  await saved(page, "before");
  await trapIn(page, "restore always");
  await page.reload({ waitUntil: "commit" });
  await expectText(message(page), /this is the example instead/);
  await expectStep(page, 9, 9);
  const list = await dialog(page, "Open");
  assert.match(await downloaded(page, button(list, "Download")), / before\n$/);
});
