// An embed opens in the playground, whose Share dialog gives snippets that show the same again.
import assert from "node:assert/strict";
import test from "node:test";
import { dialog } from "./keep-support.js";
import { command, open, siteUrl } from "./support.js";
import { DELIVER, expectOwners, host, ready, tag } from "./support-embed.js";

/** The embeds that the two snippets make. */
async function shareAgain(t, embed) {
  const link = await embed.evaluate((element) => element.link());
  const share = await dialog(await open(t, link), "Share");
  const snippet = (name) => share.getByRole("textbox", { name }).inputValue();
  const folder = new URL(".", link).href;
  const element = (await snippet("Element")).replace(folder, "");
  const [, address] = /src="(.*?)"/.exec(await snippet("Iframe"));
  return [
    await ready(await host(t, element, { head: "" })),
    await ready(await open(t, address.replace(folder, await siteUrl()).replaceAll("&amp;", "&"))),
  ];
}

const saved = (embed) => embed.evaluate(({ playground }) => playground.save());

test("the snippets keep the start time, the clients, the waits and the bytes", async (t) => {
  const script = `${DELIVER}
:client "a b"
XREAD BLOCK 0 STREAMS orders $
:client main
:advance 1500ms
XADD orders * "\\xff" "# 流"
XACK orders billing 1526919030474-55
:disconnect "a b"`;
  const first = await ready(await host(t, tag('autorun now="5000"', script)));
  assert.equal(await first.evaluate(({ playground }) => playground.position), 8);
  for (const again of await shareAgain(t, first)) {
    assert.equal(await saved(again), await saved(first));
  }
});

test("the snippets keep a comparison, with what was typed into it", async (t) => {
  const script = `${DELIVER}\nXNACK orders billing FAIL IDS 1 1-0`;
  const first = await ready(await host(t, tag("compare", script)));
  await command(first, "XCLAIM orders billing bob 0 1-0");
  for (const again of await shareAgain(t, first)) {
    await expectOwners(again, ["bob", "bob", "bob"]);
    for (const name of ["SILENT", "FAIL", "FATAL"]) {
      await again.getByRole("heading", { name, exact: true }).waitFor();
    }
  }
});
