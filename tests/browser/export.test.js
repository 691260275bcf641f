// tests/conformance runs the shell script against a real Redis. This checks that the page saves it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createPlayground } from "pelscope";
import { exportShell } from "pelscope/rebuild";
import { dialog, downloaded, historyOf } from "./keep-support.js";
import { button, openExample } from "./page-support.js";
import { command } from "./support.js";

test("the script is the whole history, and the shell script the state on show", async (t) => {
  const page = await openExample(t);
  await command(page, `XADD orders 5-0 item "$(id)\\nEND\\n'"\n:advance 2s\nDEL orders`);
  await button(page, "Undo").click();

  const playground = await createPlayground({ history: await historyOf(page) });
  assert.equal(playground.step(11).line, "DEL orders");
  playground.seek(11);
  const shell = await downloaded(page, button(await dialog(page, "Export"), "Save rebuild.sh"));
  assert.equal(shell, await exportShell(playground.fork().save()));
  assert.match(shell, /^XADD orders 5-0 item "\$\(id\)\\nEND\\n'"$/m);
  assert.match(shell, /^XCLAIM orders shipping carol 0 1-0 .*IDLE 7000 RETRYCOUNT 1/m);
});
