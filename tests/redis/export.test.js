// The exported script writes everything, in the place it was told to, or nothing.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { createPlayground } from "pelscope";
import { exportShell } from "pelscope/rebuild";
import { folderWith } from "../support.js";
import { finish, freePort, programOf, SERVERS, startCluster, startRedis } from "./support.js";

const STEPS = `SET {k}a 1
XADD {k}s 1 f v
XADD {k}s 2 f v
XGROUP CREATE {k}s g 0
XREADGROUP GROUP g al STREAMS {k}s >`;

async function exported(steps = STEPS, edit = (script) => script) {
  const pg = await createPlayground();
  pg.runScript(steps);
  const file = join(folderWith({ "x.sh": edit(await exportShell(pg.save())) }), "x.sh");
  pg.free();
  return (args, server = "redis-8.8") =>
    finish(["sh", file, ...args], { env: { REDIS_CLI: programOf(server, "redis-cli") } });
}

/** The script fails with one line that matches `cause`, and the server has only `keys` keys. */
async function assertRefused(real, result, cause, keys = 0) {
  const { status, stdout, stderr } = await result;
  assert.deepEqual([status, stdout], [1, ""], stderr);
  assert.match(stderr, cause);
  assert.equal(stderr.trim().split("\n").length, 1, stderr);
  assert.equal(await real.send("DBSIZE"), keys, stderr);
}

/** A port that passes traffic on to `real`, and calls `meddle` before the first XGROUP. */
async function meddler(t, real, meddle) {
  let isDone = false;
  const proxy = createServer(async (client) => {
    const server = connect(real.port, "127.0.0.1").on("error", () => {});
    server.pipe(client.on("error", () => {}));
    for await (const chunk of client) {
      if (!isDone && chunk.includes("XGROUP")) {
        isDone = true;
        await meddle();
      }
      server.write(chunk);
    }
    server.end();
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  t.after(() => proxy.close());
  return ["-h", "127.0.0.1", "-p", proxy.address().port];
}

for (const server of Object.keys(SERVERS)) {
  test(`${server} and its own redis-cli get all of the keys or none`, async (t) => {
    const [real, script] = [await startRedis(t, { server }), await exported()];
    const rebuild = (...args) => script([...real.address, ...args], server);
    const refused = (cause, ...args) => assertRefused(real, rebuild(...args), cause);
    const as = async (rules) => {
      await real.send(`ACL SETUSER u reset on >pw ~* +@all ${rules}`);
      return ["--user", "u", "--pass", "pw"];
    };

    await refused(/^Nothing was changed.*DB index is out of range/, "-n", 99);
    await refused(/WRONGPASS/, ...(await as("+ping")), "--pass", "wrong");
    await refused(/NOPERM.*'multi'/, ...(await as("-multi")));
    await refused(/NOPERM.*'exec'/, ...(await as("-exec")));
    await refused(/NOPERM.*'xclaim'/, ...(await as("-xclaim")));
    await refused(/NOPERM.*key/, ...(await as("resetkeys ~{k}a")));
    await real.send("CONFIG SET maxmemory 1");
    await refused(/^Nothing was changed. OOM[^X]*$/);
    await real.send("CONFIG SET maxmemory 0");

    const cut = await meddler(t, real, () => real.send("CLIENT KILL TYPE normal"));
    await assertRefused(real, script(cut, server), /^Nothing was changed/);
    const race = await meddler(t, real, () => real.send("XADD {k}s 9 theirs 1"));
    await assertRefused(real, script(race, server), /another client has just written/, 1);
    await assertRefused(real, rebuild(), /a key already exists/, 1);

    assert.equal((await rebuild("-n", 3, ...(await as("-@dangerous")))).stdout, "Rebuilt.\n");
    await real.send("SELECT 3");
    assert.deepEqual(await real.send("XPENDING {k}s g"), [2, "1-0", "2-0", [["al", "2"]]]);
  });
}

test("a replica, an older server and a closed port are each named", async (t) => {
  const [primary, old] = [await startRedis(t), await startRedis(t, { server: "redis-7.2" })];
  const replica = await startRedis(t, { args: ["--replicaof", "127.0.0.1", primary.port] });
  const script = await exported(`${STEPS}\nXNACK {k}s g FAIL IDS 1 1-0`);
  await assertRefused(replica, script(replica.address), /^Nothing was changed. READONLY[^X]*$/);
  await assertRefused(old, script(old.address), /'XNACK'. This script is for Redis 8.8.$/m);
  const closed = ["-h", "127.0.0.1", "-p", await freePort()];
  await assertRefused(primary, script(closed), /^Nothing was changed. Could not connect/);
});

test("a command that fails inside the transaction takes the others back", async (t) => {
  const real = await startRedis(t);
  const script = await exported(STEPS, (text) => text.replace(/^XSETID/m, "XLEN {k}a\n$&"));
  await assertRefused(real, script(real.address), /keys were deleted again. WRONGTYPE/);
});

test("in a cluster, -c leads to the right node with the transaction whole", async (t) => {
  const [other, owner] = await startCluster(t);
  const [script, spread] = [await exported(), await exported("SET a 1\nSET b 2")];
  await assertRefused(owner, script(other.address), /MOVED.*add -c/);
  await assertRefused(owner, spread(["-c", ...other.address]), /CROSSSLOT/);
  assert.equal((await script(["-c", ...other.address])).stdout, "Rebuilt.\n");
  assert.deepEqual([await owner.send("DBSIZE"), await other.send("DBSIZE")], [2, 0]);
});
