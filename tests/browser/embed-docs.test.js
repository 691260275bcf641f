// The examples of docs/embedding.md, as they are written there.
import assert from "node:assert/strict";
import test from "node:test";
import { examples } from "../support.js";
import { eventually, open, serve } from "./support.js";
import { expectOwners, hostPage, ready } from "./support-embed.js";

const [first, compared, carried, themed, scripted, framed, ...untested] = examples(
  "embedding",
  "html",
);

/** The page lies above the `pelscope` folder, as the manual has it. */
async function show(t, example) {
  const body = example.replaceAll('"pelscope/', '"../pelscope/');
  const head = '<script type="module" src="pelscope.js"></script>';
  const files = { "host.html": hostPage(body, { head: example === first ? "" : head }) };
  return open(t, `${await serve({ folder: "/pelscope/", files })}host.html`);
}

test("every example has a test", () => assert.deepEqual(untested, []));

test("the first example", async (t) => {
  await expectOwners(await ready(await show(t, first)), ["alice"]);
});

test("hidden set-up and a comparison", async (t) => {
  const embed = await ready(await show(t, compared));
  await embed.getByRole("heading", { name: /FATAL/ }).waitFor();
});

test("state carried down the page", async (t) => {
  const page = await show(t, carried);
  await expectOwners(await ready(page, 1), ["bob"]);
  await expectOwners(await ready(page, 0), ["alice"]);
});

test("theming", async (t) => {
  const step = (await ready(await show(t, themed))).getByRole("button", {
    name: "Step",
    exact: true,
  });
  assert.equal(await step.evaluate((e) => getComputedStyle(e).backgroundColor), "rgb(164, 30, 17)");
});

test("scripting", async (t) => {
  const page = await show(t, scripted);
  await eventually(async () => assert.equal(await page.textContent("#length"), "(integer) 1"));
});

test("the iframe", async (t) => {
  await (await show(t, framed)).frameLocator("iframe").getByText("(integer) 1").first().waitFor();
});
