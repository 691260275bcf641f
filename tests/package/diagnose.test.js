// tests/redis has the oracle for findings. These need no server.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { createPlayground } from "pelscope";
import { diagnose, repair } from "pelscope/diagnose";
import { loadStream } from "pelscope/rebuild";
import { CLI } from "../support.js";

/** Format 1, from Redis 7.2.11. It must open in every later release. */
const CAPTURE = readFileSync(new URL("fixtures/capture-1.json", import.meta.url), "utf8");
const FOUND = [
  ["lostUnread", "analytics", 70],
  ["dangling", "billing", 3],
  ["poison", "billing", 2],
  ["silentConsumers", "billing", 2],
  ["stalledGroup", "analytics", 2400],
];

const brief = ({ findings }) => findings.map(({ kind, group, count }) => [kind, group, count]);
const cli = (args, input) =>
  spawnSync("node", [CLI, "diagnose", "-", ...args], { input, encoding: "utf8" });

async function loaded(t, text = CAPTURE) {
  const pg = await createPlayground({ history: (await loadStream(text)).history });
  t.after(() => pg.free());
  return pg;
}

/** What the engine's own redis-cli prints for `looks`, after `script`. */
async function pasteOf(script, ...looks) {
  const pg = await createPlayground();
  pg.runScript(script);
  const text = looks.map((look) => `> ${look}\n${pg.run(look).text}\n`).join("");
  pg.free();
  return text;
}

const SMALL = `XADD s 1 f v\nXADD s 2 f v\nXADD s 3 f v\nXADD s 4 f v\nXGROUP CREATE s g 0
XREADGROUP GROUP g al COUNT 3 STREAMS s >`;

test("a capture of format 1 opens, however it was saved", async () => {
  const pretty = JSON.stringify(JSON.parse(CAPTURE), null, 2).replaceAll("\n", "\r\n");
  for (const text of [CAPTURE, `\ufeff${pretty}`, `$ cat orders.json\n\`\`\`\n${CAPTURE}\`\`\``]) {
    assert.deepEqual(brief(await diagnose(text)), FOUND);
  }
  const { server, notes } = await loadStream(CAPTURE);
  assert.equal(server, "redis-7.2");
  assert.equal(notes[0], "orders: 2400 entries, 2 groups and 30 pending entries.");
  await assert.rejects(loadStream(CAPTURE.slice(0, -99)), /ends before/);
  await assert.rejects(loadStream(CAPTURE.replace('"format":1', '"format":2')), /later release/);
});

test("the command prints the same findings, and its status says whether there are any", async () => {
  const json = cli(["--json"], CAPTURE);
  assert.deepEqual([json.status, JSON.parse(json.stdout)], [1, await diagnose(CAPTURE)]);
  const evidence =
    /^70 entries were removed before analytics read them. 2,500 added − 30 read − 2,400/;
  assert.match(cli([], CAPTURE).stdout, evidence);
  assert.match(cli(["--lang", "zh-CN"], CAPTURE).stdout, /^70 个条目/);
  assert.doesNotMatch(cli(["--idle", "99999999"], CAPTURE).stdout, /silent/);
  const healthy = cli([], await pasteOf(SMALL, "XINFO STREAM s FULL"));
  assert.deepEqual([healthy.status, healthy.stdout], [0, "No problem was found.\n"]);
  assert.equal(cli([], "hello").status, 2);
});

test("a partial paste gives only the findings that it can prove, and says what it lacks", async () => {
  const script = `${SMALL}\nXDEL s 4\nXADD s 5 f v\nXADD s 6 f v\nXADD s 7 f v\n:advance 1h`;
  const from = async (...looks) => diagnose(await pasteOf(script, ...looks));
  const pending = await from("XPENDING s g - + 9");
  assert.deepEqual(pending.findings, []);
  assert.match(pending.unknown.join(), /not known when the consumers of g last read/);

  const { findings } = await from("XINFO STREAM s", "XINFO GROUPS s", "XINFO CONSUMERS s g");
  assert.deepEqual(
    findings.map(({ kind, count, certainty }) => [kind, count, certainty]),
    [
      ["lostUnread", 1, "atLeast"],
      ["silentConsumers", 1, "exact"],
      ["stalledGroup", 1, "atLeast"],
    ],
  );
  assert.match(findings[0].text, /^At least 1 entry was removed/);
  assert.deepEqual(findings[1].fix, []);

  const uncounted =
    "XADD s 1 f v\nXGROUP CREATE s g $\nXADD s 2 f v\nXADD s 3 MAXLEN f\nXTRIM s MAXLEN 1";
  const [lost] = (await diagnose(await pasteOf(uncounted, "XINFO STREAM s FULL"))).findings;
  assert.deepEqual([lost.kind, lost.count, lost.certainty], ["lostUnread", null, "unknown"]);
});

test("finished entries are found if they are many, old and never trimmed", async () => {
  const script = (wait) =>
    `XADD s * f v\n:advance ${wait}\nXADD s * f v\nXGROUP CREATE s g $ ENTRIESREAD 2`;
  const kinds = async (wait) => {
    const text = await pasteOf(script(wait), "XINFO STREAM s", "XINFO GROUPS s");
    return brief(await diagnose(text.replaceAll("(integer) 2\n", "(integer) 200000\n")));
  };
  assert.deepEqual(await kinds("8d"), [["neverTrimmed", null, 200_000]]);
  assert.deepEqual(await kinds("6d"), []);
});

test("a repair has the commands that changed something, and survives saving", async (t) => {
  const pg = await loaded(t);
  const fixes = (await diagnose(pg)).findings.flatMap((finding) => finding.fix);
  pg.runScript(
    ["XLEN orders", ":advance 5s", "NOSUCH", ...fixes, "XINFO GROUPS orders"].join("\n"),
  );
  const result = await repair(pg);
  assert.deepEqual([result.commands, result.losesWork, result.refusal], [fixes, false, null]);
  assert.match(result.effects.join(" "), /Gives 17 .* Clears 3 .* Lists 2 IDs/);
  assert.deepEqual(await repair(await createPlayground({ history: pg.save() })), result);
  await assert.rejects(repair(await createPlayground()), /begins with a loaded stream/);
});

test("the verdict says when a repair loses work", async (t) => {
  const text = await pasteOf(SMALL, "XINFO STREAM s FULL");
  for (const [script, loses, effect] of [
    ["XACK s g 1", true, /Acknowledges 1 entry that no worker/],
    ["XGROUP DELCONSUMER s g al", true, /Drops 3 pending.*Take care/],
    ["XTRIM s MAXLEN 0", true, /data of 3 pending entries.*1 entry that a group may still need/],
    ["XGROUP SETID s g $", true, /past 1 entry/],
    ["XADD dead * id 1-0 f v\nXACK s g 1", false, /^Copies 1 entry/],
    ["XCLAIM s g bo 0 1", false, /Gives 1 entry.*idle time of 0/],
  ]) {
    const pg = await loaded(t, text);
    pg.runScript(script);
    const { losesWork, effects } = await repair(pg);
    assert.equal(losesWork, loses, script);
    assert.match(effects.join(" "), effect);
  }
});

test("a repair that the real server would run differently is refused, by step", async (t) => {
  const whole = await pasteOf(SMALL, "XINFO STREAM s FULL");
  for (const [text, script, cause] of [
    [CAPTURE, 'XADD dead * payload "(not loaded)"', /placeholder/],
    [CAPTURE, "XTRIM orders MAXLEN 2390", /not loaded/],
    [CAPTURE, "XADD orders MAXLEN 2390 * f v", /not loaded/],
    [CAPTURE, "XREADGROUP GROUP analytics c STREAMS orders >", /not loaded/],
    [whole, "FLUSHALL", /not loaded/],
    [whole, "XADD s * f v\nXREADGROUP GROUP g al STREAMS s >", /ID that \* made/],
    [whole, "XADD s * f v\nXADD log * id 1710000000000-0", /ID that \* made/],
    [whole, ":advance 1m\nXAUTOCLAIM s g bo 60000 0", /clock move/],
    [whole, "EXPIRE s 1\n:advance 1m", /clock move/],
  ]) {
    const pg = await loaded(t, text);
    pg.runScript(script);
    const { commands, refusal } = await repair(pg);
    assert.match(refusal ?? "", cause, script);
    assert.deepEqual([commands, refusal.includes(`step ${pg.position} (`)], [[], true]);
    pg.undo();
    assert.equal((await repair(pg)).refusal, null);
  }
});
