// Sharing, keeping and opening work as a user does, and reading what that left behind.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { deflateSync } from "node:zlib";
import { createPlayground } from "pelscope";
import { button, input } from "./page-support.js";
import { eventually } from "./support.js";

export const HEADER = ":pelscope 1\n:start 1710000000000\n";

export const message = (page) => page.locator("main").getByRole("alert").first();
export const fixture = (name) => readFile(new URL(`fixtures/${name}`, import.meta.url), "utf8");

/** A link's fragment, made as docs/formats.md says and without the page's code. */
export const fragment = (work) => `#s1.${deflateSync(JSON.stringify(work)).toString("base64url")}`;

/** A stored history of any format, as this release writes it. */
export const rewritten = async (history) => (await createPlayground({ history })).save();

/** The text of one piece of work in `database()`'s result. */
export const textOf = ({ parts }, id) =>
  parts
    .filter(([key]) => key[0] === id)
    .map(([, text]) => text)
    .join("");

/** The row of the Open dialog that has this name. */
export async function savedRow(list, name) {
  const rows = list.getByRole("listitem");
  return eventually(async () => {
    const index = (await savedNames(list)).indexOf(name);
    assert.notEqual(index, -1, `no work is called ${name}`);
    return rows.nth(index);
  });
}

export const savedNames = (list) =>
  list.getByRole("textbox", { name: "Name" }).evaluateAll((all) => all.map(({ value }) => value));

export async function deleteRow(row) {
  await button(row, "Delete").click();
  await button(row, "Delete for good").click();
}

/** Opens a dialog from the header. */
export async function dialog(page, name) {
  await button(page.getByRole("banner"), name).click();
  const shown = page.getByRole("dialog", { name, exact: true });
  await shown.waitFor();
  return shown;
}

export async function shareLink(page) {
  const share = await dialog(page, "Share");
  const link = await share.getByRole("textbox", { name: "Link" }).inputValue();
  await page.keyboard.press("Escape");
  return link;
}

/** The text of the file that pressing `trigger` saves. */
export async function downloaded(page, trigger) {
  const [download] = await Promise.all([page.waitForEvent("download"), trigger.click()]);
  return readFile(await download.path(), "utf8");
}

/** The page's history, through Export. */
export async function historyOf(page) {
  const shown = await dialog(page, "Export");
  const history = await downloaded(page, button(shown, "Save history.pelscope"));
  await page.keyboard.press("Escape");
  return history;
}

/** Picks a file in the open dialog `scope`. */
export async function choose(scope, name, content) {
  const [chooser] = await Promise.all([
    scope.page().waitForEvent("filechooser"),
    button(scope, "Choose a file…").click(),
  ]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
}

export async function openFile(page, name, content) {
  await choose(await dialog(page, "Open"), name, content);
  await message(page).getByText(name).waitFor();
}

/** Another tab of the same profile. */
export async function newTab(page, url = page.url().split("#")[0]) {
  const tab = await page.context().newPage();
  await tab.goto(url);
  await input(tab).waitFor();
  return tab;
}

export function expectStep(page, position, length) {
  return eventually(async () => {
    const slider = page.getByRole("slider");
    const found = [await slider.inputValue(), await slider.getAttribute("max")];
    assert.deepEqual(found.map(Number), [position, length]);
  });
}

/** All that the page has in IndexedDB, after adding the records in `extra`. */
export function database(page, extra = { work: [], parts: [] }) {
  return page.evaluate(async (extra) => {
    const result = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    const transaction = (await result(indexedDB.open("pelscope"))).transaction(
      ["work", "parts"],
      "readwrite",
    );
    const [work, parts] = ["work", "parts"].map((name) => transaction.objectStore(name));
    for (const record of extra.work) work.put(record);
    for (const [key, text] of extra.parts) parts.put(text, key);
    const asked = [work.getAll(), parts.getAllKeys(), parts.getAll()].map(result);
    const committed = new Promise((resolve) => transaction.addEventListener("complete", resolve));
    const [records, keys, texts] = await Promise.all([...asked, committed]);
    return { work: records, parts: keys.map((key, i) => [key, texts[i]]) };
  }, extra);
}

/** Waits until some saved history holds `text`, and gives the database. */
export function saved(page, text) {
  return eventually(async () => {
    const all = await database(page);
    assert.ok(all.parts.some(([, part]) => part.includes(text)));
    return all;
  });
}
