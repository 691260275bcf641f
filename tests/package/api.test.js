import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { createPlayground } from "pelscope";
import { random } from "../support.js";

const READ = `XADD orders 1-0 item mug
XGROUP CREATE orders billing 0
XREADGROUP GROUP billing alice STREAMS orders >`;

async function playground(t, script = "", options = undefined) {
  const pg = await createPlayground(options);
  t.after(() => pg.free());
  pg.runScript(script);
  return pg;
}

const ascii = (bytes) => Buffer.from(bytes).toString("latin1");

test("a step has the reply in every form, its events and an explanation", async (t) => {
  const step = (await playground(t)).run('XADD orders * item "blue mug"');
  const id = "1710000000000-0";
  assert.equal(step.text, `"${id}"`);
  assert.equal(ascii(step.resp), `$15\r\n${id}\r\n`);
  assert.deepEqual(step.reply, { type: "bulk", value: id, bytes: new TextEncoder().encode(id) });
  assert.deepEqual(step.events.at(-1), { type: "entry", key: "orders", id, reason: "added" });
  assert.equal(step.explanation[0], `${id} is added to orders.`);
  assert.deepEqual([step.blocked, step.woken], [false, []]);
  assert.equal(step.line, 'XADD orders * item "blue mug"');
});

test("64-bit counts are exact", async (t) => {
  const pg = await playground(t, READ);
  const [event] = pg.run("XNACK orders billing FATAL IDS 1 1-0").events;
  assert.deepEqual([event.before.deliveries, event.after.deliveries], [1n, 2n ** 63n - 1n]);
  const [row] = pg.run("XPENDING orders billing - + 1").reply.value;
  assert.deepEqual(row.value[3], { type: "integer", value: 2n ** 63n - 1n });
  assert.equal(pg.view.pending("orders", "billing", 0, 1)[0].deliveries, "9223372036854775807");
});

test("the clock starts where it is told, and moves only when told", async (t) => {
  const pg = await playground(t, "", { now: 5000 });
  assert.deepEqual(pg.advance(250).events, [{ type: "clock", before: 5000n, after: 5250n }]);
  assert.equal(pg.run("XADD s * n 1").text, '"5250-0"');
  assert.equal(pg.now, 5250);
});

test("a blocked client is answered by a later step", async (t) => {
  const pg = await playground(t);
  const wait = pg.run("XREAD BLOCK 0 STREAMS s $", { client: "b" });
  assert.deepEqual([wait.blocked, wait.text, wait.resp.length, wait.reply], [true, "", 0, null]);
  const [woken] = pg.run("XADD s 1-0 n 1").woken;
  assert.equal(woken.client, "b");
  assert.match(woken.text, /^1\) 1\) "s"/);
  assert.match(ascii(woken.resp), /^\*1\r\n/);

  pg.run("XREAD BLOCK 0 STREAMS s $", { client: "b" });
  pg.disconnect("b");
  assert.deepEqual(pg.run("XADD s 2-0 n 2").woken, []);
});

test("run is strict, and a line that cannot be split is an answer", async (t) => {
  const pg = await playground(t);
  assert.match(pg.run("> XLEN s").text, /^\(error\) ERR unknown command '>'/);
  const step = pg.run('XADD s * a "b');
  assert.equal(step.text, "Invalid argument(s)");
  assert.match(step.explanation[0], /quote/);
  assert.equal(pg.run("XADD s 1-0 a 1 # note").text, '"1-0"');
  assert.match(pg.run("XRANGE s - +").text, /"#"/);
});

test("steps stay readable after later commands, seeks, branches and resets", async (t) => {
  const pg = await playground(t);
  const steps = pg.runScript(
    Array.from({ length: 9000 }, (_, n) => `XADD s ${n + 1} n 1`).join("\n"),
  );
  pg.seek(10);
  const other = pg.run("XLEN s");
  pg.reset();
  assert.equal(steps.length, 9000);
  for (const n of [8999, 0, 4321, 10]) assert.equal(steps[n].text, `"${n + 1}-0"`);
  assert.deepEqual(other.reply, { type: "integer", value: 10n });
});

test("a fork is independent, and outlives its parent", async (t) => {
  const pg = await playground(t, READ);
  const fork = pg.fork();
  t.after(() => fork.free());
  assert.equal(pg.run("XACK orders billing 1-0").text, "(integer) 1");
  pg.free();
  assert.equal(fork.run("XACK orders billing 1-0").text, "(integer) 1");
  fork.seek(0);
  assert.equal(fork.run("EXISTS orders").text, "(integer) 0");
});

test("a saved history opens as it was", async (t) => {
  const pg = await playground(t, `${READ}\n:advance 90s\n:client b\nXADD orders * "\\xff" 你好`, {
    now: 7,
  });
  const reopened = await playground(t, "", { history: pg.save() });
  assert.equal(reopened.save(), pg.save());
  const everything = "XINFO STREAM orders FULL";
  assert.equal(reopened.run(everything).text, pg.run(everything).text);
  await assert.rejects(createPlayground({ history: ":pelscope 3\n" }), /newer version/);
});

test("explanations follow the language, and replies do not", async (t) => {
  const pg = await playground(t, READ, { lang: "zh-CN" });
  const step = pg.run("XACK orders billing 1-0");
  assert.equal(step.text, "(integer) 1");
  assert.match(step.explanation[0], /已在 billing 中确认/);
  await pg.setLang("en");
  assert.match(pg.step(3).explanation[0], /acknowledged in billing/);
});

test("misuse throws, and changes nothing", async (t) => {
  const pg = await playground(t, READ);
  for (const ms of [-1, 1.5, Number.NaN, "1"]) assert.throws(() => pg.advance(ms), RangeError);
  assert.throws(() => pg.seek(4), RangeError);
  assert.throws(() => pg.run("PING\nPING"), /one line/);
  assert.throws(() => pg.run(5), TypeError);
  assert.equal(pg.position, 3);
  await assert.rejects(createPlayground({ lang: "xx" }), RangeError);

  const step = pg.run("PING");
  pg.free();
  assert.equal(step.text, "PONG");
  assert.throws(() => pg.run("PING"), /freed/);
});

test("the steps of a long script are an array like any other", async () => {
  const pg = await createPlayground();
  const long = () => pg.runScript("XADD s * n 1\n".repeat(2000));
  assert.equal(long().at(-1).text, '"1710000000000-1999"');
  assert.equal(long()[1].text, '"1710000000000-2001"');
  assert.equal([...long()].length, 2000);
  assert.equal(Object.keys(long()).length, 2000);
  const steps = long();
  assert.deepEqual([Array.isArray(steps), steps.length, steps.notices], [true, 2000, []]);
  assert.equal(steps.filter((step) => !step.blocked).length, 2000);
  pg.free();
});

test("steps read in any order have the texts that they had when they ran", async () => {
  const [single, whole, pick] = [await createPlayground(), await createPlayground(), random(5)];
  const kinds = [
    (n) => `XADD s ${n + 1}-0 n ${"v".repeat(pick(9000))}`,
    () => "XREVRANGE s + - COUNT 2",
    () => "XNOPE 流😀",
    () => "XLEN s",
  ];
  const lines = Array.from({ length: 1500 }, (_, n) => kinds[pick(4)](n));
  const expected = lines
    .map((line) => single.run(line))
    .map(({ text, events }) => ({ text, events }));
  const inOrder = [...lines.keys()];
  for (const order of [
    inOrder,
    inOrder.toReversed(),
    inOrder.slice(0, 200).map(() => pick(1500)),
  ]) {
    whole.reset();
    const steps = whole.runScript(lines.join("\n"));
    for (const index of order) {
      assert.deepEqual({ text: steps[index].text, events: steps[index].events }, expected[index]);
    }
    assert.match(inspect(steps), /line: '.+/);
  }
});

test("run takes words, which need no quoting", async () => {
  const pg = await createPlayground();
  const body = Uint8Array.of(0, 255, 10, 34);
  pg.run(["XADD", "my key", "1-0", "n", 7, "big", 2n ** 63n, "body", body, "", "流"]);
  const fields = pg.run(["XRANGE", "my key", "-", "+"]).reply.value[0].value[1].value;
  assert.deepEqual(fields.map(({ value }) => value).toSpliced(5, 1), [
    "n",
    "7",
    "big",
    "9223372036854775808",
    "body",
    "",
    "流",
  ]);
  assert.deepEqual([...fields[5].bytes], [...body]);
  assert.equal((await createPlayground({ history: pg.save() })).save(), pg.save());
  for (const words of [[], ["GET", null], ["GET", {}]])
    assert.throws(() => pg.run(words), TypeError);
  assert.throws(() => pg.run(["GET", 2 ** 60]), RangeError);
  assert.equal(pg.length, 2);
});

test("a step knows its source line, its client and whether it failed", async () => {
  const steps = (await createPlayground()).runScript(
    "# note\nPING\n\n:client b\nXLEN\n:advance 1s",
  );
  assert.deepEqual(
    steps.map(({ sourceLine, client, failed }) => [sourceLine, client, failed]),
    [
      [2, "main", false],
      [5, "b", true],
      [6, null, false],
    ],
  );
});

test("a playground answers as its server, keeps it when saved, and can change it", async () => {
  const pg = await createPlayground({ server: "redis-7.2" });
  const [, , nack] = pg.runScript("XADD s 1-0 a b\nXGROUP CREATE s g 0\nXNACK s g FAIL IDS 1 1-0");
  assert.match(nack.text, /unknown command 'XNACK'/);
  assert.equal((await createPlayground({ history: pg.save() })).server, "redis-7.2");
  assert.equal(pg.changeServer("redis-8.8"), 2);
  assert.deepEqual(
    [pg.step(2).text, nack.failed, pg.view.overview().setAside.length],
    ["(integer) 0", true, 1],
  );
  await assert.rejects(
    createPlayground({ server: "redis-8.2" }),
    /redis-7\.0.*valkey-9\.1.*redis-8\.6/,
  );
});
