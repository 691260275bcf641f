import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { createPlayground } from "pelscope";
import { CLI, folderWith, ROOT, startServer } from "../support.js";

function pelscope(args, input) {
  return spawnSync(CLI, args, { input, encoding: "utf8" });
}

test("run prints each command with its reply and explanation", async () => {
  const script = "XADD s * a 1\n:advance 1s\nXACK s nobody 1-0\nXLEN\n";
  const { stdout, status } = pelscope(["run", join(folderWith({ "a.redis": script }), "a.redis")]);
  assert.equal(status, 0);
  assert.ok(stdout.startsWith('> XADD s * a 1\n"1710000000000-0"\n# '), stdout);
  for (const step of (await createPlayground()).runScript(script)) {
    for (const part of [step.text, ...step.explanation]) assert.ok(stdout.includes(part), part);
  }
});

test("run reads standard input, with a clock and a language", () => {
  const { stdout } = pelscope(
    ["run", "-", "--now", "5", "--lang", "zh-CN"],
    "\uFEFFXADD s * a 1\r\n",
  );
  assert.match(stdout, /"5-0"\n# 5-0 已添加/);
});

test("run shows a waiting client being answered", () => {
  const script = ":client b\nXREAD BLOCK 0 STREAMS s $\n:client main\nXADD s 1-0 a 1";
  assert.match(pelscope(["run", "-"], script).stdout, /^b> XREAD.*\(b\)\n1\) 1\) "s"/s);
});

test("run replays a saved history from its own start time", async () => {
  const playground = await createPlayground({ now: 77 });
  playground.run("XADD s * a 1");
  assert.match(pelscope(["run", "-"], playground.save()).stdout, /"77-0"/);
});

test("run names a line that it cannot read, runs the rest and fails", () => {
  const { stdout, stderr, status } = pelscope(["run", "-"], "PING\n:advance soon\nXLEN s\n");
  assert.match(stderr, /^-:2: /);
  assert.match(stdout, /PONG.*\(integer\) 0/s);
  assert.equal(status, 1);
});

for (const [args, message] of [
  [["run", "missing.redis"], /missing\.redis/],
  [["run", "-", "--now", "soon"], /--now must be a whole number/],
  [["run", "-", "--lang", "fr"], /"en" or "zh-CN"/],
  [["--port", "99999"], /port/],
  [["--colour"], /--colour/],
  [["run"], /Usage/],
]) {
  test(`pelscope ${args.join(" ")} fails with the cause`, () => {
    const { stderr, status } = pelscope(args, "");
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /^\s+at /m);
    assert.notEqual(status, 0);
  });
}

test("copy writes the site, again if asked, and never over other files", () => {
  const folder = folderWith({ "index.html": "mine" });
  assert.match(pelscope(["copy", folder]).stderr, /holds other files/);
  assert.equal(readFileSync(join(folder, "index.html"), "utf8"), "mine");
  for (const _ of [1, 2]) assert.equal(pelscope(["copy", join(folder, "new")]).status, 0);
  assert.ok(existsSync(join(folder, "new/pelscope.js")));
});

test("it serves the site and nothing above it", async (t) => {
  const url = await startServer(t, ROOT, [CLI, "--port", "0"]);
  assert.match(await (await fetch(url)).text(), /<title>pelscope/);
  assert.equal((await fetch(`${url}..%2f..%2fpackage.json`)).status, 404);
  assert.match(pelscope(["--port", new URL(url).port]).stderr, /in use/);
});
