// Each case runs in a process of its own, under a cap on memory and time.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";

const WASM_PAGES = (1536 * 2 ** 20) / 65536;
const CAPS = ["--max-old-space-size=1024", `--wasm-max-mem-pages=${WASM_PAGES}`];

/** What `attempt(pg)` gave or threw, and whether the playground then stood as before and worked. */
async function capped(attempt) {
  const program = `
    import { createPlayground } from "pelscope";
    const pg = await createPlayground();
    pg.runScript("XADD s 1-0 n 1\\nXGROUP CREATE s g 0\\nXREADGROUP GROUP g c STREAMS s >");
    const before = pg.save();
    const result = {};
    try {
      result.value = (${attempt})(pg);
    } catch (error) {
      result.error = error.name + ": " + error.message;
    }
    result.intact = pg.save() === before && pg.run("XLEN s").text === "(integer) 1";
    console.log(JSON.stringify(result));`;
  const options = { timeout: 300_000, cwd: new URL(".", import.meta.url) };
  const args = [...CAPS, "--input-type=module", "--eval", program];
  return JSON.parse((await promisify(execFile)(process.execPath, args, options)).stdout);
}

for (const [limit, named, attempt] of [
  ["a line", /line is 16 MiB/, (pg) => pg.run(`XADD s * n ${"x".repeat(2 ** 24)}`)],
  [
    "a line in a script",
    /line is 16 MiB/,
    (pg) => pg.runScript(`DEL s\nSET k ${"x".repeat(2 ** 24)}`),
  ],
  ["a paste", /paste or file is 256 MiB/, (pg) => pg.runScript("DEL s\n".repeat(45e6))],
  ["a history", /history is 5000000 steps/, (pg) => pg.runScript(`DEL s${"\nPING".repeat(5e6)}`)],
  ["the clock", /year 9999/, (pg) => pg.advance(Number.MAX_VALUE)],
  [
    "memory",
    /memory is 1024 MiB/,
    (pg) => {
      const adds = "XADD s * n 1\n".repeat(100_000);
      const reads = "XGROUP SETID s g 0\nXREADGROUP GROUP g c STREAMS s >\n".repeat(1000);
      return pg.runScript(adds + reads).length;
    },
  ],
]) {
  test(`past the limit for ${limit}, the refusal names it and the state is intact`, async () => {
    const { error, intact } = await capped(attempt);
    assert.match(error, /^QuotaExceededError/);
    assert.match(error, named);
    assert.ok(intact);
  });
}

test("huge counts and clock moves allocate and loop for nothing", async () => {
  const { value } = await capped((pg) =>
    pg
      .runScript(`XRANGE s - + COUNT 9223372036854775807
        XREADGROUP GROUP g c COUNT 9223372036854775807 CLAIM 0 STREAMS s >
        XAUTOCLAIM s g c 0 0 COUNT 500000000000000000
        XPENDING s g - + 9223372036854775807
        XINFO STREAM s FULL COUNT 9223372036854775807
        XNACK s g FAIL IDS 9223372036854775807 1-0
        XACKDEL s g IDS 9223372036854775807 1-0
        :client b
        XREADGROUP GROUP g c BLOCK 0 CLAIM 9000000000000000000 STREAMS s >
        :advance 2900000d`)
      .map((step) => step.reply?.type ?? "none")
      .join(" "),
  );
  assert.equal(value, "array array array array array error error none none");
});
