// The oracle for findings: plant faults at random on real servers, and expect exactly those. Then
// rehearse the fixes, apply the repair, and capture again.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createPlayground } from "pelscope";
import { capture } from "pelscope/capture";
import { diagnose, repair } from "pelscope/diagnose";
import { loadStream } from "pelscope/rebuild";
import { finish, programOf, SERVERS, startRedis } from "./support.js";

const SEEDS = Number(process.env.SEEDS ?? 8);
const HOUR = 3_600_000;

/** Whole numbers from 1 to `most`. */
function randomFrom(seed) {
  let state = seed * 7919 + 104_729;
  return (most) => {
    state = (state * 48_271) % 2_147_483_647;
    return 1 + (state % most);
  };
}

/** Makes a stream with a healthy group, `ok`, and returns the faults that it planted elsewhere. */
async function plant({ server, redis, send, advance }, random) {
  const planted = [];
  const maybe = async (fault) => random(2) === 1 && planted.push(...(await fault()));
  const read = async (group, consumer, count) => {
    const reply = await send(`XREADGROUP GROUP ${group} ${consumer} COUNT ${count} STREAMS s >`);
    return reply?.[0][1].map(([id]) => id) ?? [];
  };
  const finishSome = async (group, count) =>
    send(`XACK s ${group}`, await read(group, "old", count));

  await send("FLUSHALL");
  const total = [300, 3000][random(2) - 1] + random(200);
  const adds = redis.pipeline();
  for (let n = 0; n < total; n++) adds.xadd("s", "*", "order", n);
  const ids = (await adds.exec()).map(([, id]) => id);
  for (const group of ["ok", "work", "slow"]) await send(`XGROUP CREATE s ${group} 0`);
  await finishSome("ok", total - 20);
  await finishSome("work", 100);

  let trimmed = random(50);
  await maybe(async () => {
    const [ahead, lost] = [trimmed, random(40)];
    await send("XGROUP CREATE s behind 0");
    await finishSome("behind", ahead);
    trimmed += lost;
    return [`lostUnread behind ${lost}`, `stalledGroup behind ${total - trimmed}`];
  });
  await maybe(async () => {
    const count = random(4);
    for (let n = 0; n < count; n++) await read("work", `dead-${n}`, random(10));
    return [`silentConsumers work ${count}`];
  });
  const slowRead = 200 + random(50);
  await finishSome("slow", slowRead);
  await send(`XTRIM s MINID ${ids[trimmed]}`);

  advance(HOUR);
  // A group's `old` consumer is silent now, but holds nothing.
  await read("ok", "a", random(10));
  const busy = await read("work", "live", 40);
  await send(`XCLAIM s work live 0 ${busy.pop()} RETRYCOUNT ${random(5)}`);
  if (random(2) === 1) await read("slow", "live", 5);
  else planted.push(`stalledGroup slow ${total - slowRead}`);
  await maybe(async () => {
    const poison = busy.splice(0, random(10));
    await send("XCLAIM s work live 0", poison, "RETRYCOUNT", 15 + random(50));
    const fatal = server === "redis-8.8" ? busy.splice(0, 1) : [];
    if (fatal.length) await send("XNACK s work FATAL IDS 1", fatal);
    return [`poison work ${poison.length + fatal.length}`];
  });
  await maybe(async () => {
    const gone = busy.splice(0, random(10));
    await send("XDEL s", gone);
    // Those are unread in `behind`, if it is there.
    const lost = planted.findIndex((fault) => fault.startsWith("lostUnread"));
    if (lost >= 0) {
      planted[lost] = planted[lost].replace(/\d+$/, (n) => Number(n) + gone.length);
      planted[lost + 1] = planted[lost + 1].replace(/\d+$/, (n) => n - gone.length);
    }
    return [`dangling work ${gone.length}`];
  });
  advance(random(5000));
  return planted.sort();
}

const named = (findings) => findings.map((it) => `${it.kind} ${it.group} ${it.count}`).sort();

/** The IDs in `work` that have data, and that someone will still get to. */
async function workLeft({ send }) {
  const stored = new Set((await send("XRANGE s - +")).map(([id]) => id));
  const pending = (await send("XPENDING s work - + 9999")).map(([id]) => id);
  const deadLetters = (await send("XRANGE {s}:dead - +")).map(([, fields]) => fields[1]);
  return [...pending, ...deadLetters].filter((id) => stored.has(id)).sort();
}

async function rehearseAll(text) {
  const pg = await createPlayground({ history: (await loadStream(text)).history });
  const { findings } = await diagnose(pg);
  for (const line of findings.flatMap((finding) => finding.fix))
    assert.ok(!pg.run(line).failed, line);
  const result = { findings, left: (await diagnose(pg)).findings, ...(await repair(pg)) };
  pg.free();
  return result;
}

async function apply({ server, address }, commands) {
  const cli = [programOf(server, "redis-cli"), ...address, "--no-raw"];
  assert.doesNotMatch((await finish(cli, { input: commands.join("\n") })).stdout, /error/);
}

for (const [index, server] of Object.keys(SERVERS).entries()) {
  test(`on ${server}, exactly the planted faults are found, and their fixes lose nothing`, async (t) => {
    const real = await startRedis(t, { server, frozen: true });
    for (let seed = index * SEEDS; seed < (index + 1) * SEEDS; seed++) {
      const planted = await plant(real, randomFrom(seed));
      const captured = await capture(real.url, "s", { payloads: seed % 2 === 0 });
      const { findings, left, commands, losesWork, refusal } = await rehearseAll(captured);
      assert.deepEqual(named(findings), planted, `seed ${seed}`);
      assert.ok(
        findings.every((finding) => finding.certainty === "exact"),
        `seed ${seed}`,
      );

      const unfixable = planted.filter((fault) => /^(lostUnread|stalledGroup)/.test(fault));
      assert.deepEqual([named(left), losesWork, refusal], [unfixable, false, null], `seed ${seed}`);
      assert.doesNotMatch(commands.join(), /not loaded|DELCONSUMER/);
      const before = await workLeft(real);
      await apply(real, commands);
      assert.deepEqual(await workLeft(real), before, `seed ${seed}`);
      const after = await diagnose(await capture(real.url, "s"));
      assert.deepEqual(named(after.findings), unfixable, `seed ${seed}`);
    }
  });
}

test("a fix leaves alone what a worker has taken since the capture", async (t) => {
  const real = await startRedis(t, { frozen: true });
  for (const id of [1, 2]) await real.send(`XADD s ${id} f v`);
  await real.send("XGROUP CREATE s g 0");
  await real.send("XREADGROUP GROUP g dead STREAMS s >");
  real.advance(HOUR);
  await real.send("XREADGROUP GROUP g live STREAMS s >");
  const { commands } = await rehearseAll(await capture(real.url, "s"));
  await real.send("XCLAIM s g third 0 1-0");
  await apply(real, commands);
  const owners = (await real.send("XPENDING s g - + 9")).map(([, owner]) => owner);
  assert.deepEqual(owners, ["third", "live"]);
});

test("released entries that the group has passed over are found, and handed on", async (t) => {
  const real = await startRedis(t, { frozen: true });
  await real.send("XGROUP CREATE s g 0 MKSTREAM");
  for (const wait of [0, HOUR]) {
    real.advance(wait);
    const id = await real.send("XADD s * f v");
    await real.send("XREADGROUP GROUP g live STREAMS s >");
    await real.send(`XNACK s g FAIL IDS 1 ${id}`);
  }
  const { findings, commands } = await rehearseAll(await capture(real.url, "s"));
  assert.deepEqual(named(findings), ["releasedUnclaimed g 1"]);
  await apply(real, commands);
  assert.deepEqual((await diagnose(await capture(real.url, "s"))).findings, []);
});
