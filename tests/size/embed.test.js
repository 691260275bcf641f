// Measures what a browser really asks for, each file gzipped at level 9. It needs `make build`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { gzipSync } from "node:zlib";
import { command, SITE } from "../browser/support.js";
import { expectOwners, host, ready, tag } from "../browser/support-embed.js";

const LOADER_BYTES = 6000;
/** A little above the measured size, so that growth is noticed. */
const EMBED_BYTES = 263_000;

const read = (name) => readFileSync(`${SITE}/${name}`);
const gzipped = (name) => gzipSync(read(name), { level: 9 }).length;

test("the tag's own script is small", () => {
  assert.ok(gzipped("pelscope.js") <= LOADER_BYTES, `${gzipped("pelscope.js")} bytes`);
});

test("an English embed stays small, and downloads no Chinese", async (t) => {
  const names = new Set();
  const note = (request) => names.add(request.url().split("/folder/")[1]);
  const page = await host(t, tag(), { before: (page) => page.on("request", note) });
  const embed = await ready(page);
  await command(embed, "XCLAIM orders billing bob 0 1-0");
  await expectOwners(embed, ["bob"]);

  const files = [...names].filter((name) => name && name !== "host.html");
  const total = files.reduce((sum, name) => sum + gzipped(name), 0);
  for (const name of files) t.diagnostic(`${String(gzipped(name)).padStart(7)}  ${name}`);
  t.diagnostic(`${String(total).padStart(7)}  bytes in all`);
  // The loader, the glue, the element and the wasm. Another file would cost a round trip.
  assert.equal(files.length, 4);
  assert.equal(files.filter((name) => name.endsWith(".wasm")).length, 1);
  assert.deepEqual(
    files.filter((name) => /\p{Script=Han}{3}/u.test(read(name).toString())),
    [],
  );
  assert.ok(total <= EMBED_BYTES, `${total} bytes, which is over ${EMBED_BYTES}`);
});
