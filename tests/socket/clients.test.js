// Real clients with their default settings, in both protocols.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createClient, RESP_TYPES } from "redis";
import {
  exchange,
  here,
  ioredisFor,
  python,
  runProgram,
  serverFor,
  startRedis,
} from "./support.js";

const BINARY = Buffer.from([0, 255, 13, 10]);
const PATIENT = { timeout: 60_000 };

for (const protocol of [undefined, 2, 3]) {
  const name = protocol ? `RESP${protocol}` : "its default protocol";

  test(`ioredis in ${name}`, async (t) => {
    const server = await serverFor(t);
    const redis = ioredisFor(t, server.url, protocol && { protocol });
    const reader = ioredisFor(t, server.url, {
      connectionName: "reader",
      ...(protocol && { protocol }),
    });
    await redis.xgroup("CREATE", "s", "g", 0, "MKSTREAM");
    const read = reader.xreadgroupBuffer("GROUP", "g", "c", "BLOCK", 0, "STREAMS", "s", ">");
    await server.untilBlocked(1, PATIENT);
    assert.deepEqual(server.blocked, ["reader"]);
    const piped = await redis.pipeline().xadd("s", "1-0", "body", BINARY).xlen("s").exec();
    assert.deepEqual(piped.flat(), [null, "1-0", null, 1]);
    assert.deepEqual((await read)[0][1][0][1][1], BINARY);
    const done = await redis.multi().xack("s", "g", "1-0").incr("n").exec();
    assert.deepEqual(done.flat(), [null, 1, null, 1]);
    assert.equal(await redis.quit(), "OK");
  });

  test(`node-redis in ${name}`, async (t) => {
    const server = await serverFor(t);
    const options = { url: server.url, ...(protocol && { RESP: protocol }) };
    const [redis, reader] = await Promise.all([1, 2].map(() => createClient(options).connect()));
    await redis.xGroupCreate("s", "g", "0", { MKSTREAM: true });
    const read = reader
      .withTypeMapping({ [RESP_TYPES.BLOB_STRING]: Buffer })
      .xReadGroup("g", "c", { key: "s", id: ">" }, { BLOCK: 0 });
    await server.untilBlocked(1, PATIENT);
    const piped = redis.multi().xAdd("s", "1-0", { body: BINARY }).xLen("s").execAsPipeline();
    assert.deepEqual(await piped, ["1-0", 1]);
    assert.deepEqual((await read)[0].messages[0].message.body, BINARY);
    assert.deepEqual(await redis.multi().xAck("s", "g", "1-0").incr("n").exec(), [1, 1]);
    assert.equal(await redis.clientId(), await redis.clientId());
    await Promise.all([redis.close(), reader.close()]);
  });

  test(`redis-py in ${name}`, async (t) => {
    const { url } = await serverFor(t);
    const query = protocol ? `?protocol=${protocol}` : "";
    const { stdout, stderr } = await runProgram([python(), here("redis_py.py"), url + query]);
    assert.equal(stdout, "ok\n", stderr);
  });

  test(`redis-cli in ${name}`, async (t) => {
    const { url } = await serverFor(t);
    const cli = ["redis-cli", "-u", url, "--no-raw", ...(protocol ? [`-${protocol}`] : [])];
    const input = 'MULTI\nXADD s 1-0 body "\\xff"\nEXEC\nXRANGE s - +\n';
    const { stdout, stderr } = await runProgram(cli, { input });
    assert.match(stdout, /^OK\nQUEUED\n1\) "1-0"\n.*"\\xff"\n$/s);
    assert.equal(stderr, "");
    const piped = await runProgram([...cli, "--pipe"], { input: "INCR n\r\n".repeat(1000) });
    assert.match(piped.stdout, /errors: 0, replies: 1000/);
  });
}

test("FastStream, a stream framework, reads and acknowledges", async (t) => {
  const { url, playground } = await serverFor(t, {});
  const { stdout, stderr } = await runProgram([python(), here("framework.py"), url]);
  assert.equal(stdout, "mug pen\n", stderr);
  assert.match(playground.run("XINFO GROUPS orders").text, /"pending"\n +6\) \(integer\) 0/);
  assert.equal(playground.run("XLEN orders").text, "(integer) 2");
});

test("odd and broken requests get a real server's bytes", async (t) => {
  const [{ url }, real] = await Promise.all([serverFor(t), startRedis(t, "redis-8.8.0")]);
  const requests = [
    ...["*0\r\n", "*-1\r\n", "\r\n", "ECHO 'a b'\n", "help\r\n", "*1\r\n$0\r\n\r\n", "QUIT\r\n"],
    ...["*x\r\n", "*01\r\n", "*+1\r\n", "*3000000000\r\n", "*1\r\n+PING\r\n", 'ECHO "a\r\n'],
    ...["*1\r\n$-1\r\n", "*1\r\n$x\r\n", "*1\r\n$04\r\n", "*1\r\n$600000000\r\n", "HGET2 h\r\n"],
  ];
  for (const request of requests) {
    const bytes = `PING\r\n${request}PING\r\n`;
    assert.equal(await exchange(url, bytes), await exchange(real, bytes), JSON.stringify(request));
  }
});
