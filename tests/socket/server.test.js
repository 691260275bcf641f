import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { createPlayground } from "pelscope";
import { listen } from "pelscope/server";
import { readLink } from "../../pkg/dist/link.js";
import { examples, folderWith, ROOT } from "../support.js";
import { exchange, ioredisFor, runProgram, serverFor, startListen, until } from "./support.js";

test("a manual clock ends a wait only when it is moved", async (t) => {
  const server = await serverFor(t, { clock: "manual", now: 5000, server: "redis-7.2" });
  const [first, second] = [ioredisFor(t, server.url), ioredisFor(t, server.url)];
  const reads = [first, second].map((redis) => redis.xread("BLOCK", 60_000, "STREAMS", "s", "$"));
  await server.untilBlocked(2, { timeout: 60_000 });
  await server.advance(59_999);
  assert.equal(server.blocked.length, 2);
  await server.advance(1);
  assert.deepEqual(await Promise.all(reads), [null, null]);
  assert.equal(await first.xadd("s", "*", "n", 1), "65000-0");
  assert.equal(server.playground.server, "redis-7.2");
});

test("a wall clock starts at the present, ends waits, and can be moved ahead", async (t) => {
  const before = Date.now();
  const server = await serverFor(t, {});
  const redis = ioredisFor(t, server.url);
  const time = async () => Number.parseInt(await redis.xadd("s", "*", "n", 1), 10);
  const start = await time();
  assert.ok(start >= before && start <= Date.now());
  assert.equal(await redis.xread("BLOCK", 20, "STREAMS", "s", "$"), null);
  await server.advance(3_600_000);
  assert.equal(await redis.xread("BLOCK", 20, "STREAMS", "s", "$"), null);
  assert.ok((await time()) >= start + 3_600_040);
});

test("untilBlocked says what the clients did last", async (t) => {
  const server = await serverFor(t);
  await assert.rejects(server.untilBlocked(1, { timeout: 1 }), /No client has connected/);
  const redis = ioredisFor(t, server.url);
  await assert.rejects(redis.xreadgroup("GROUP", "g", "alice", "BLOCK", 0, "STREAMS", "s", ">"));
  await assert.rejects(
    server.untilBlocked(1, { timeout: 1 }),
    /0 of 1 clients.*\nalice last sent `xreadgroup GROUP g alice .*NOGROUP/,
  );
});

test("the playground feeds a worker, and can be rewound without harm", async (t) => {
  const server = await serverFor(t);
  const { playground } = server;
  playground.run("XGROUP CREATE s g 0 MKSTREAM");
  const redis = ioredisFor(t, server.url);
  const read = redis.xreadgroup("GROUP", "g", "alice", "BLOCK", 0, "STREAMS", "s", ">");
  await server.untilBlocked(1, { timeout: 60_000 });
  playground.seek(0);
  assert.equal(playground.run("XADD s 1-0 n 1").woken[0].client, "alice");
  assert.deepEqual(await read, [["s", [["1-0", ["n", "1"]]]]]);
  playground.seek(0);
  assert.equal(await redis.xack("s", "g", "1-0"), 1);
  assert.equal(playground.step(1).client, "alice");
});

test("a link and a file hold the history, after the server has closed too", async (t) => {
  const server = await serverFor(t);
  await ioredisFor(t, server.url).xadd("s", "1-0", "n", Buffer.from([255, 0]));
  await server.close();
  const file = join(folderWith(), "run.pelscope");
  await server.save(file);
  const link = new URL(await server.link("https://example.org/pelscope/"));
  const { history } = await readLink(link.hash.slice(1));
  assert.equal(history, readFileSync(file, "utf8"));
  assert.match((await createPlayground({ history })).run("XRANGE s - +").text, /"\\xff\\x00"/);
});

test("a client that does not read, or that vanishes, harms no other", async (t) => {
  const server = await serverFor(t);
  const redis = ioredisFor(t, server.url);
  await redis.set("big", "x".repeat(1 << 20));
  const start = server.playground.length;
  const slow = connect(server.port, "127.0.0.1").pause();
  slow.write("GET big\r\n".repeat(5000));
  await until(() => server.playground.length > start);
  for (let i = 0; i < 100; i++) assert.equal(await redis.ping(), "PONG");
  assert.ok(server.playground.length < start + 200);
  slow.resetAndDestroy();

  await redis.xgroup("CREATE", "s", "g", 0, "MKSTREAM");
  const gone = connect(server.port, "127.0.0.1");
  gone.write("XREADGROUP GROUP g gone BLOCK 0 STREAMS s >\r\n");
  await server.untilBlocked(1, { timeout: 60_000 });
  gone.destroy();
  await until(() => !server.blocked.length);
  await redis.xadd("s", "*", "n", 1);
  assert.equal((await redis.xpending("s", "g"))[0], 0);
});

test("a long pipeline is answered whole after the client has stopped sending", async (t) => {
  const server = await serverFor(t);
  const replies = await exchange(server.url, "INCR n\r\n".repeat(20_000));
  assert.ok(replies.endsWith(":19999\r\n:20000\r\n"));
});

test("a full history stops recording, says so, and goes on answering", async (t) => {
  const listening = await startListen(t);
  const redis = ioredisFor(t, listening.url);
  const value = "x".repeat(8 << 20);
  for (let i = 0; i < 9; i++) await redis.set("big", value);
  assert.equal(await redis.xread("BLOCK", 10, "STREAMS", "s", "$"), null);
  assert.equal(await redis.incr("n"), 1);
  await assert.rejects(redis.hset("h", "f", "v"), /unknown command 'hset'/);
  await until(() => listening.errors.includes("HSET is not supported"));
  assert.match(listening.errors, /^pelscope: The history is full.*\npelscope: HSET.*\n$/);
});

test("no other origin can send a command or read the live view", async (t) => {
  const { url, page } = await startListen(t, "--clock", "manual");
  const post = "POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\nSET k v\r\n";
  assert.match(await exchange(url, post), /^-ERR Protocol error[^\n]*\n$/);
  assert.equal(
    await exchange(url, "EXISTS k\r\nPELSCOPE ADVANCE 5\r\n"),
    ":0\r\n:1710000000005\r\n",
  );

  const ask = async (headers) => {
    const [response] = await once(get(`${page}feed`, { headers }), "response");
    response.destroy();
    assert.equal(response.headers["access-control-allow-origin"], undefined);
    return response.statusCode;
  };
  assert.equal(await ask({}), 200);
  assert.equal(await ask({ host: `rebound.example:${new URL(page).port}` }), 403);
  assert.equal(await ask({ origin: "https://other.example" }), 403);
});

test("wrong options are refused", async (t) => {
  await assert.rejects(listen({ clock: "fast" }), /clock must be/);
  await assert.rejects(listen({ port: (await serverFor(t)).port }), /EADDRINUSE/);
});

test("the manual's example runs", async () => {
  const [input] = examples("testing-workers", "js");
  const node = [process.execPath, "--input-type=module"];
  const { status, stdout, stderr } = await runProgram(node, { input, cwd: ROOT });
  assert.equal(status, 0, stdout + stderr);
});
