// Reading the page as its user does: by names and text.
import assert from "node:assert/strict";
import { eventually, open } from "./support.js";

export const input = (scope) => scope.getByRole("textbox", { name: "Command", exact: true });
export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const pel = (scope, group) =>
  scope.getByRole("table", { name: `Pending entries: ${group}`, exact: true });
export const stream = (scope, key) =>
  scope.getByRole("table", { name: `Stream ${key}`, exact: true });
/** One of the choices beside the scene, by the keyword under its purpose. */
export const choice = (scope, keyword) =>
  scope.locator("pel-choices").getByRole("button", { name: new RegExp(` ${keyword}$`) });
export const transcript = (scope) => scope.getByRole("log");

/** The page on its example. */
export async function openExample(t, options) {
  const page = await open(t, "", options);
  await pel(page, "billing").waitFor();
  return page;
}

/** The text of each cell in the table's body, row by row. */
export function cells(table) {
  return table
    .locator("tbody tr")
    .evaluateAll((rows) =>
      rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim())),
    );
}

/** Waits until the table's rows begin with the expected cells. */
export function expectRows(table, expected) {
  return eventually(async () => {
    const rows = await cells(table);
    assert.deepEqual(
      rows.map((row, i) => row.slice(0, expected[i]?.length)),
      expected,
    );
  });
}

export function expectText(locator, pattern) {
  return eventually(async () => assert.match((await locator.allInnerTexts()).join("\n"), pattern));
}

export function expectValue(field, value) {
  return eventually(async () => assert.equal(await field.inputValue(), value));
}
