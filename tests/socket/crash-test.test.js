import assert from "node:assert/strict";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { createPlayground } from "pelscope";
import { readLink } from "../../pkg/dist/link.js";
import { CLI, folderWith, ROOT } from "../support.js";
import { here, runProgram, startProgram, until } from "./support.js";

const NODE = process.execPath;
const THREE = join(ROOT, "docs/workers/orders.redis");
const folder = folderWith({
  "good.redis": "XADD orders 1-0 item mug\n",
  "poison.redis": "XADD orders 2-0 note poison\n",
  "other.redis": "XADD other 1-0 item mug\nXGROUP CREATE orders billing 0 MKSTREAM\n",
  "broken.redis": "XADD orders 1-0 item mug\nXADD orders 1-0 item pen\n",
});
const [GOOD, POISON] = [join(folder, "good.redis"), join(folder, "poison.redis")];

const worker = (...habits) => [NODE, here("worker.mjs"), ...habits];
const commandLine = (setup, command, flags = []) =>
  [NODE, CLI, "crash-test", "--setup", setup, ...flags, "--"].concat(command);

async function report(setup, ...habits) {
  const command = commandLine(setup, worker(...habits), ["--json"]);
  const { status, stdout, stderr } = await runProgram(command);
  assert.notEqual(status, 2, stderr);
  return { status, ...JSON.parse(stdout) };
}

/** The worker's habits, its set-up, and every finding. */
const WORKERS = [
  [[], THREE, ["repeated 1-0", "repeated 2-0", "repeated 3-0"]],
  [["polls"], GOOD, ["repeated 1-0"]],
  [["concurrent"], GOOD, ["repeated 1-0"]],
  [["timer"], GOOD, ["repeated 1-0"]],
  [["transaction"], POISON, []],
  [["ack-first"], GOOD, ["lost 1-0"]],
  [["noack"], GOOD, ["lost 1-0"]],
  [["mark-first"], GOOD, ["lost 1-0"]],
  [["ack-before-dead-letter"], POISON, ["lost 2-0"]],
  [["own-history"], GOOD, ["stuck 1-0"]],
  [["no-cap"], THREE, ["stuck 2-0"]],
];

for (const [habits, setup, expected] of WORKERS) {
  test(`a worker that is ${habits.join(" and ") || "sound"}: ${expected.join(", ")}`, async () => {
    const { status, findings, unreached } = await report(setup, ...habits);
    assert.deepEqual(
      findings.map(({ kind, id }) => `${kind} ${id}`),
      expected,
    );
    assert.equal(status, Number(/lost|stuck/.test(expected)));
    if (!habits.includes("concurrent")) assert.equal(unreached, 0);
    for (const { kind, id, text, link } of findings) {
      assert.match(text, habits.includes("no-cap") ? /no crash.*without a limit/ : /crashes .*`/);
      // The history ends in the state that the finding names.
      const playground = await createPlayground(await readLink(new URL(link).hash.slice(1)));
      const pending = playground.run(["XPENDING", "orders", "billing", id, id, 1]).text;
      assert.equal(pending.includes(id), kind === "stuck");
    }
  });
}

test("a clean result says how many points were tried, and progress goes to standard error", async () => {
  const { status, stdout, stderr } = await runProgram(commandLine(POISON, worker("transaction")));
  const [, points] = /^Passed: (\d+) crash points were tried/.exec(stdout);
  assert.match(stderr, new RegExp(`Tried ${points} of ${points}`));
  assert.equal(status, 0);
});

const IDLE = [NODE, "-e", "setInterval(() => {}, 1000)"];
const DIAGNOSES = [
  [GOOD, worker("silent"), /never printed `done ID`/],
  [GOOD, worker("exits"), /The worker exited by itself, with status 0/],
  [GOOD, worker("busygroup"), /After a crash .* restarted worker exited by itself.*BUSYGROUP/s],
  [GOOD, IDLE, /time limit of 1 s.*never connected/, ["--timeout", "1"]],
  [GOOD, [join(folder, "missing")], /could not be started/],
  [join(folder, "other.redis"), worker(), /had nothing to do/],
  [join(folder, "broken.redis"), worker(), /broken.redis:2: .*equal or smaller/],
];

for (const [setup, command, diagnosis, flags] of DIAGNOSES) {
  test(`no pass, but ${diagnosis}`, async () => {
    const { status, stdout, stderr } = await runProgram(commandLine(setup, command, flags));
    assert.match(stderr, diagnosis);
    assert.deepEqual([status, stdout], [2, ""]);
  });
}

test("Ctrl+C ends the worker's children too", async (t) => {
  // The child holds a connection to this test, which closes when the child dies.
  const connections = [];
  const watcher = createServer((socket) => connections.push(socket.resume())).listen(
    0,
    "127.0.0.1",
  );
  t.after(() => watcher.close());
  const { port } = await until(() => watcher.address());
  const child = `"$0" -e 'net.connect(${port}, "127.0.0.1")' & wait`;
  const tester = startProgram(t, commandLine(GOOD, ["sh", "-c", child, NODE]));
  await until(() => connections.length);
  tester.child.kill("SIGINT");
  assert.deepEqual(await tester.exited, [130, null]);
  await until(() => connections[0].destroyed);
});
