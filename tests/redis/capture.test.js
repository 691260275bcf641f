import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { createPlayground } from "pelscope";
import { capture } from "pelscope/capture";
import { diagnose } from "pelscope/diagnose";
import { loadStream } from "pelscope/rebuild";
import { CLI, folderWith, run } from "../support.js";
import { finish, freePort, programOf, SERVERS, startCluster, startRedis } from "./support.js";

const captureWith = (args, env) => finish(["node", CLI, "capture", ...args], { env });

async function fill({ redis, send }, entries, pending) {
  const adds = redis.pipeline();
  for (let n = 0; n < entries; n++) adds.xadd("s", "*", "card", `secret-${n}`);
  await adds.exec();
  await send("XGROUP CREATE s g 0");
  await send(`XREADGROUP GROUP g al COUNT ${pending} STREAMS s >`);
}

async function open(text) {
  return createPlayground({ history: (await loadStream(text)).history });
}

for (const server of Object.keys(SERVERS)) {
  test(`a small stream on ${server} is captured whole, odd bytes included`, async (t) => {
    const real = await startRedis(t, { server, frozen: true });
    const odd = Buffer.concat([Buffer.from('\\x41"\n日本'), Buffer.from([0xff, 0])]);
    await fill(real, 5, 3);
    await real.redis.xadd("s", "18446744073709551615-18446744073709551615", odd, "\\n\ufffd日本");
    real.advance(7000);
    await real.redis.xreadgroup("GROUP", "g", odd, "STREAMS", "s", ">");
    await real.send("XCLAIM s g bo 0 1800000000000-1 RETRYCOUNT 9223372036854775807");
    await real.send("XDEL s 1800000000000-2");
    real.advance(2000);

    const pg = await open(await capture(real.url, "s", { payloads: true }));
    assert.equal(pg.server, server);
    assert.doesNotMatch(pg.save(), /:unknown/);
    for (const look of [
      "XRANGE s - +",
      "XPENDING s g - + 9",
      "XINFO CONSUMERS s g",
      "XINFO GROUPS s",
    ]) {
      const cli = [programOf("redis-8.8", "redis-cli"), ...real.address, "--no-raw"];
      assert.equal(`${pg.run(look).text}\n`, run(".", [...cli, ...look.split(" ")]));
    }
  });
}

test("a read-only user can capture, with small reads that follow the pending entries", async (t) => {
  const real = await startRedis(t);
  await fill(real, 30_000, 2500);
  await real.send("ACL SETUSER oncall on >p@ss ~* +@read +@connection +info +time");
  await real.send("CONFIG SET slowlog-log-slower-than 0 slowlog-max-len 100000");
  await real.send("SLOWLOG RESET");
  const url = real.url.replace("//", "//oncall:p%40ss@");
  const { status, stdout, stderr } = await captureWith([url, "s"]);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /Read 2500 of 2500 pending entries.\n$/);
  assert.doesNotMatch(stdout, /secret|card|p@ss|p%40ss|oncall/);

  const sent = (await real.send("SLOWLOG GET -1")).map((row) => row[3]);
  const reads = sent.filter(([name]) => /^X/i.test(name));
  assert.ok(reads.length > 2500 && reads.length < 2600, `${reads.length} reads`);
  assert.ok(reads.every((words) => words.at(-1) >= 1 && words.at(-1) <= 1000));
  assert.deepEqual(await real.send("ACL LOG"), []);

  const pg = await open(stdout);
  assert.deepEqual(pg.run("XPENDING s g").text.split("\n")[0], "1) (integer) 2500");
  assert.match(
    pg.run("XLEN s").explanation.join(),
    /only some of the stream's entries were loaded/,
  );
});

test("payloads stop at their share of the file, so that the capture still loads", async (t) => {
  const real = await startRedis(t);
  for (let n = 1; n <= 14; n++) await real.send(`XADD s ${n} f`, "x".repeat(5 << 20));
  const text = await capture(real.url, "s", { payloads: true });
  assert.ok(text.length > 10 << 20 && text.length < 21 << 20);
  assert.match((await loadStream(text)).notes.join(" "), /14 entries.*Some payloads were not/);
});

test("a stream that changes meanwhile is captured, and is found healthy", async (t) => {
  const real = await startRedis(t);
  await fill(real, 3000, 2500);
  const held = (await real.send("XPENDING s g - + 2500")).map(([id]) => id);
  let isBusy = true;
  const work = async () => {
    for (let round = 0; isBusy; round++) {
      await real.send("XADD s * f v");
      const [[, [[id]]]] = await real.send(`XREADGROUP GROUP g w${round % 50} COUNT 1 STREAMS s >`);
      held.push(id);
      const done = held.splice(round % 2 ? 0 : (round * 37) % held.length, 1);
      await real.redis.pipeline().xack("s", "g", done).xdel("s", done).exec();
    }
  };
  const working = work();
  try {
    for (let round = 0; round < 4; round++) {
      assert.deepEqual((await diagnose(await capture(real.url, "s"))).findings, []);
    }
  } finally {
    isBusy = false;
    await working;
  }
});

test("a wrong password, database, key or address is named, and nothing is captured", async (t) => {
  const real = await startRedis(t);
  await fill(real, 1, 1);
  await real.send("SET text 1");
  await real.send("ACL SETUSER u on >right ~* +@all");
  const withUser = (user) => real.url.replace("//", `//${user}@`);
  for (const [args, cause] of [
    [[withUser("u:hunter2"), "s"], /WRONGPASS/],
    [[`${real.url}/99`, "s"], /DB index/],
    [[`${real.url}/1`, "s"], /no such key/],
    [[real.url, "text"], /WRONGTYPE/],
    [[`redis://127.0.0.1:${await freePort()}`, "s"], /ECONNREFUSED/],
    [[withUser("u:hunter2").replace("redis:", "http:"), "s"], /The URL must be/],
  ]) {
    const { status, stdout, stderr } = await captureWith(args);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, cause);
    assert.doesNotMatch(stderr, /hunter2/);
  }
  assert.equal((await captureWith([withUser("u"), "s"], { REDISCLI_AUTH: "right" })).status, 0);
});

test("TLS is checked against the given authority", async (t) => {
  const [folder, port] = [folderWith(), await freePort()];
  const [cert, key] = [join(folder, "cert"), join(folder, "key")];
  const make = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -out cert -keyout key -addext";
  run(folder, [
    programOf("redis-8.8", "openssl"),
    ...make.split(" "),
    "subjectAltName=IP:127.0.0.1",
  ]);
  const files = ["--tls-cert-file", cert, "--tls-key-file", key, "--tls-ca-cert-file", cert];
  await fill(await startRedis(t, { args: ["--tls-port", port, ...files] }), 2, 1);
  const args = [`rediss://127.0.0.1:${port}`, "s", "--cert", cert, "--key", key];
  assert.match((await captureWith(args)).stderr, /self-signed certificate/);
  assert.match((await captureWith([...args, "--cacert", cert])).stdout, /"pelscope":"capture"/);
});

test("a cluster's redirects are followed, during a migration too", async (t) => {
  const [other, owner] = await startCluster(t);
  await fill(owner, 3, 2);
  const summary = async (node) => (await loadStream(await capture(node.url, "s"))).notes[0];
  assert.equal(await summary(other), "s: 3 entries, 1 group and 2 pending entries.");

  const slot = await owner.send("CLUSTER KEYSLOT s");
  await other.send(`CLUSTER SETSLOT ${slot} IMPORTING ${await owner.send("CLUSTER MYID")}`);
  await owner.send(`CLUSTER SETSLOT ${slot} MIGRATING ${await other.send("CLUSTER MYID")}`);
  await owner.send(`MIGRATE 127.0.0.1 ${other.port} s 0 60000`);
  assert.equal(await summary(owner), "s: 3 entries, 1 group and 2 pending entries.");
});
