import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { createPlayground } from "pelscope";
import { LINK_BYTES, readLink, writeLink, writeLinkIfShort } from "../../pkg/dist/link.js";
import { random } from "../support.js";

const HEADER = ":pelscope 1\n:start 1710000000000\n";
const fixture = (name) => readFile(new URL(`../browser/fixtures/${name}`, import.meta.url), "utf8");
const LINK = (await fixture("link-1.txt")).trim();
const pack = (bytes) => `s1.${deflateSync(bytes).toString("base64url")}`;

function mutate(bytes, pick) {
  const [at, length] = [pick(bytes.length), 1 + pick(8)];
  const [before, after] = [bytes.subarray(0, at), bytes.subarray(at)];
  const odd = ["null", "-1", "1e99", "[]", "{}", '"', "\\u0000", "%", "=", "é", ":advance 9d\\n"];
  const ways = [
    () => [before],
    () => [before, after.subarray(length)],
    () => [before, after.subarray(0, length), after],
    () => [before, Buffer.of(pick(256)), after.subarray(1)],
    () => [before, Buffer.from(odd[pick(odd.length)]), after.subarray(pick(3))],
  ];
  return Buffer.concat(ways[pick(ways.length)]());
}

/** The work in a link, or else the reader's named fault. Any other failure fails the test. */
function outcome(link) {
  return readLink(link).catch((error) => {
    assert.match(String(error.fault), /^(damaged|newer|tooLarge)$/, `${link}: ${error}`);
    return error.fault;
  });
}

test("a link gives back what went in, in characters that an address leaves alone", async () => {
  const work = { history: `${HEADER}"SET" "k" "<b>流 \\xff"\n`, position: 1 };
  const link = await writeLink(work);
  assert.match(link, /^s2\.[\w-]+$/);
  assert.deepEqual(await readLink(link), work);
  assert.deepEqual(await readLink(pack(JSON.stringify(work))), work);
});

test("each fault is named", async () => {
  assert.equal(await outcome("s3.anything"), "newer");
  const shapes = [null, [], {}, { history: 1, position: 0 }, { history: "", position: -1 }];
  const misshapen = [...shapes, { history: "", position: 0, comparison: { base: "" } }];
  const links = misshapen.map((work) => pack(JSON.stringify(work)));
  for (const link of ["", "s1.", "s0.AA", "hello", "s1.%%%", LINK.slice(0, -9), ...links]) {
    assert.equal(await outcome(link), "damaged", link);
  }
});

test("the limit once unpacked is exact, and the page writes no link past it", async () => {
  const sized = (bytes) => ({ history: "x".repeat(bytes - 27), position: 0 });
  assert.equal(JSON.stringify(sized(LINK_BYTES)).length, LINK_BYTES);
  assert.equal((await outcome(await writeLink(sized(LINK_BYTES)))).position, 0);
  assert.equal(await outcome(await writeLink(sized(LINK_BYTES + 1))), "tooLarge");
  assert.equal(await writeLinkIfShort(sized(LINK_BYTES + 1)), undefined);
});

test("a mutated link is refused, or else holds exactly the same work", async () => {
  const [pick, original] = [random(1), await readLink(LINK)];
  let refused = 0;
  for (let round = 0; round < 1500; round++) {
    const read = await outcome(mutate(Buffer.from(LINK), pick).toString());
    if (typeof read === "string") refused++;
    else assert.deepEqual(read, original);
  }
  assert.ok(refused > 1400, `${refused} refused`);
});

test("mutated contents are refused or replayed, and never trap the engine", async () => {
  const [pick, json] = [random(2), inflateSync(Buffer.from(LINK.slice(3), "base64url"))];
  const seen = new Set();
  for (let round = 0; round < 1500; round++) {
    const work = await outcome(pack(mutate(mutate(json, pick), pick)));
    if (typeof work === "string") {
      seen.add(work);
      continue;
    }
    const { base, variants = [] } = work.comparison ?? {};
    for (const history of [work.history, ...variants.map(({ steps }) => base + steps)]) {
      try {
        (await createPlayground({ history })).free();
        seen.add("replayed");
      } catch (error) {
        assert.match(error.message, /^Line \d+: /, history);
        seen.add("bad line");
      }
    }
  }
  assert.deepEqual([...seen].sort(), ["bad line", "damaged", "replayed"]);
});
