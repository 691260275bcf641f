// Host pages for embeds, and ways to read what an embed shows.
import assert from "node:assert/strict";
import { eventually, open, serve } from "./support.js";

export const COLUMN = { width: 760, height: 900 };
export const LOADER = '<script type="module" src="pelscope.js"></script>';
export const DELIVER = `XADD orders 1-0 item mug
XGROUP CREATE orders billing 0
XREADGROUP GROUP billing alice STREAMS orders >`;

export function tag(attributes = "autorun", script = DELIVER) {
  return `<pel-scope ${attributes}><pre>\n${script}\n</pre></pel-scope>`;
}

export function hostPage(body, { head = LOADER, lang = "en" } = {}) {
  return `<!doctype html><html lang="${lang}"><meta charset="utf-8">
    <meta name="viewport" content="width=device-width"><title>Host</title>${head}
    <main><h1>Host</h1>${body}</main>`;
}

/** Opens a page with this body, served beside pelscope.js. Other options are those of `open`. */
export async function host(t, body, { head, lang, headers, ...options } = {}) {
  const url = await serve({ files: { "host.html": hostPage(body, { head, lang }) }, headers });
  return open(t, `${url}host.html`, { viewport: COLUMN, ...options });
}

/** Scrolls to an embed, and gives it once it has loaded. */
export async function ready(page, index = 0) {
  const embed = page.locator("pel-scope").nth(index);
  await embed.evaluate((element) => element.scrollIntoView({ block: "nearest" }));
  await embed.and(page.locator("[state=ready]")).waitFor();
  return embed;
}

export function press(scope, name) {
  return scope.getByRole("button", { name, exact: true }).click();
}

/** Waits until the PEL tables in `scope` hold exactly these of the usual consumers, in order. */
export function expectOwners(scope, expected) {
  const tables = scope.getByRole("table", { name: /^Pending entries/ });
  const cells = tables.getByRole("cell", { name: /^(alice|bob|carol)( ?≠)?$/ });
  return eventually(async () => {
    // A table that is off the screen is not laid out, and so has no inner text.
    const owners = await cells.allTextContents();
    assert.deepEqual(
      owners.map((owner) => owner.trim()),
      expected,
    );
  });
}

/** The lines of an embed's history up to its position, the set-up included. */
export function history(embed) {
  return embed.evaluate(({ playground }) =>
    playground.view.log(0, playground.position).map(({ line }) => line),
  );
}
