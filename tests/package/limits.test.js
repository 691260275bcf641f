// Each case runs in a process of its own, under a cap on memory and time.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { createPlayground } from "pelscope";
import { oddPastes } from "../odd-pastes.js";

const WASM_PAGES = (1536 * 2 ** 20) / 65536;
const CAPS = ["--max-old-space-size=1024", `--wasm-max-mem-pages=${WASM_PAGES}`];

/**
 * What `attempt(pg)` gave or threw after `prepare(pg)`, and whether the playground then stood as
 * before and worked. Both are sent as source text, and may use what the program imports.
 */
async function capped(attempt, prepare = () => {}) {
  const program = `
    import { createPlayground } from "pelscope";
    import { loadStream } from "pelscope/rebuild";
    import { simulate } from "pelscope/simulate";
    const pg = await createPlayground();
    pg.runScript("XADD s 1-0 n 1\\nXGROUP CREATE s g 0\\nXREADGROUP GROUP g c STREAMS s >");
    (${prepare})(pg);
    const state = () => pg.save() + JSON.stringify(pg.view.overview(), (_, it) => typeof it === "bigint" ? String(it) : it);
    const before = state();
    const result = {};
    try {
      result.value = await (${attempt})(pg, { createPlayground, loadStream, simulate });
    } catch (error) {
      result.error = error.name + ": " + error.message;
    }
    result.intact = state() === before && pg.run("XLEN s", { client: "z" }).text === "(integer) 1";
    console.log(JSON.stringify(result));`;
  const options = { timeout: 300_000, cwd: new URL(".", import.meta.url) };
  const args = [...CAPS, "--input-type=module", "--eval", program];
  return JSON.parse((await promisify(execFile)(process.execPath, args, options)).stdout);
}

const STEP = /^QuotaExceededError.*one step is 128 MiB/;

for (const [what, named, attempt, prepare] of [
  [
    "a line",
    /^QuotaExceededError.*line is 16 MiB/,
    (pg) => pg.run(`XADD s * n ${"x".repeat(2 ** 24)}`),
  ],
  [
    "a line in a script",
    /^QuotaExceededError.*line is 16 MiB/,
    (pg) => pg.runScript(`DEL s\nSET k ${"x".repeat(2 ** 24)}`),
  ],
  [
    "a command joined from many lines",
    /^QuotaExceededError.*line is 16 MiB/,
    (pg) => pg.runScript(`XADD s * ${`f ${"x".repeat(2 ** 20)} \\\n`.repeat(100)} f v`),
  ],
  [
    "a paste",
    /^QuotaExceededError.*paste or file is 256 MiB/,
    (pg) => pg.runScript("DEL s\n".repeat(45e6)),
  ],
  [
    "a stored history",
    /paste or file is 256 MiB/,
    (pg, { createPlayground }) => createPlayground({ history: pg.save() + "PING\n".repeat(54e6) }),
  ],
  [
    "a paste's lines",
    /^QuotaExceededError.*5000000 lines/,
    (pg) => pg.runScript(`DEL s${"\nPING".repeat(5e6)}`),
  ],
  [
    "a history's steps",
    /^QuotaExceededError.*history is 5000000 steps/,
    (pg) => pg.runScript("DEL s\nPING"),
    (pg) => pg.runScript("PING\n".repeat(5e6 - 1 - pg.position)),
  ],
  ["the clock", /^QuotaExceededError.*year 9999/, (pg) => pg.advance(Number.MAX_VALUE)],
  [
    "the clock in a script",
    /^QuotaExceededError.*year 9999/,
    (pg) => pg.runScript(`DEL s\n:advance ${"9".repeat(40)}d`),
  ],
  [
    "memory",
    /^QuotaExceededError.*memory is 1024 MiB/,
    (pg) => {
      const adds = "XADD s * n 1\n".repeat(100_000);
      const reads = "XGROUP SETID s g 0\nXREADGROUP GROUP g c STREAMS s >\n".repeat(1000);
      return pg.runScript(adds + reads).length;
    },
  ],
  [
    "a transaction's reply",
    STEP,
    (pg) => pg.run("EXEC"),
    (pg) =>
      pg.runScript(`${"XADD t * n 1\n".repeat(5e4)}MULTI\nDEL s\n${"XRANGE t - +\n".repeat(5e4)}`),
  ],
  [
    "a transaction's changes",
    STEP,
    (pg) => pg.run("EXEC"),
    (pg) => {
      const rounds = "XGROUP SETID t g 0\nXREADGROUP GROUP g c STREAMS t >\n".repeat(2e4);
      pg.runScript(`XGROUP CREATE t g 0 MKSTREAM\n${"XADD t * n 1\n".repeat(2e4)}MULTI\n${rounds}`);
    },
  ],
  [
    "a read that names one stream many times",
    STEP,
    (pg) => pg.run(`XREAD STREAMS ${"t ".repeat(5e4)}${"0 ".repeat(5e4)}`),
    (pg) => pg.runScript("XADD t * n 1\n".repeat(5e4)),
  ],
  [
    "the replies to waiting clients",
    STEP,
    (pg) => pg.run(`XADD t * n ${"x".repeat(2 ** 23)}`),
    (pg) => {
      for (let n = 0; n < 1000; n++) pg.run("XREAD BLOCK 0 STREAMS t $", { client: `c${n}` });
    },
  ],
  [
    "a loaded reply",
    /more than 64 MiB/,
    (_, { loadStream }) => loadStream('1) "length"\n'.repeat(6e6)),
  ],
  [
    "nesting in a loaded reply",
    /more than 16 lists deep/,
    (_, { loadStream }) => loadStream(`1) "length"\n2) ${"1) ".repeat(1e7)}`),
  ],
  [
    "nesting in loaded JSON",
    /more than 16 lists deep/,
    (_, { loadStream }) => loadStream(`{"length":${"[".repeat(3e7)}`),
  ],
  [
    "a simulation",
    /limit is 2000000/,
    (_, { simulate }) => simulate({ workload: { messages: 1e6 }, policies: [{}, {}, {}] }),
  ],
]) {
  test(`past the limit for ${what}, the refusal names it and the state is intact`, async () => {
    const { error, intact } = await capped(attempt, prepare);
    assert.match(error, named);
    assert.ok(intact);
  });
}

test("the largest reply can be read, though every byte of it is escaped", async () => {
  const { value, error } = await capped(
    (pg) => pg.run(`XREAD STREAMS ${"t ".repeat(127)}${"0 ".repeat(127)}`).text.length,
    (pg) => pg.run(`XADD t * n ${"é".repeat(2 ** 19)}`),
  );
  assert.ok(value > 127 * 4 * 2 ** 20, error);
});

test("huge counts and clock moves allocate and loop for nothing", async () => {
  const { value } = await capped((pg) =>
    pg
      .runScript(`XRANGE s - + COUNT 9223372036854775807
        XREAD COUNT 9223372036854775807 STREAMS s 0
        XREADGROUP GROUP g c COUNT 9223372036854775807 CLAIM 0 STREAMS s >
        XAUTOCLAIM s g c 0 0 COUNT 500000000000000000
        XPENDING s g - + 9223372036854775807
        XINFO STREAM s FULL COUNT 9223372036854775807
        XTRIM s MAXLEN ~ 9223372036854775807 LIMIT 9223372036854775807
        XNACK s g FAIL IDS 9223372036854775807 1-0
        XACKDEL s g IDS 9223372036854775807 1-0
        XDELEX s IDS 2147483647 1-0
        XGROUP CREATE t g $ MKSTREAM
        :client b
        XREADGROUP GROUP g c BLOCK 0 CLAIM 9000000000000000000 STREAMS s >
        :client c
        XREADGROUP GROUP g c BLOCK 0 CLAIM 1 STREAMS t >
        :advance 2900000d`)
      .map((step) => step.reply?.type ?? "none")
      .join(" "),
  );
  const expected = "array array array array array array integer error error error status";
  assert.equal(value, `${expected} none none none`);
});

test("a paste that repeats one oddity gets a few notices, and not one for each", async () => {
  for (const paste of oddPastes(10_000)) {
    const pg = await createPlayground();
    assert.ok(pg.runScript(paste).notices.length < 20, paste.slice(0, 40));
    pg.free();
  }
});

test("a playground that has filled the memory works again after a reset", async () => {
  const { value, error } = await capped(async (_, { createPlayground }) => {
    const pg = await createPlayground();
    const add = `XADD s * n ${"x".repeat(2 ** 20)}`;
    try {
      for (;;) pg.run(add);
    } catch (refusal) {
      pg.reset();
      return `${refusal.name} ${pg.run("XLEN s").text}`;
    }
  });
  assert.equal(value, "QuotaExceededError (integer) 0", error);
});
