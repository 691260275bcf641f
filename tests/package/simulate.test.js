import assert from "node:assert/strict";
import { test } from "node:test";
import { createPlayground } from "pelscope";
import { historyAt, policyChoices, presets, simulate } from "pelscope/simulate";

const preset = (id) => presets.find((other) => other.id === id);

/** Each preset's point, given its runs' totals for the last group. */
const points = {
  poison([silent, fail, fatal], { runs }) {
    assert.deepEqual(
      runs.map((run) => run.ending),
      ["timeUp", "atRest", "atRest"],
    );
    assert.deepEqual([silent.deadLettered, silent.inProgress], [0, 4]);
    assert.ok(silent.failedAttempts > 20 * fail.failedAttempts && silent.unread > 0);
    assert.deepEqual([fail.finished, fail.deadLettered, fail.failedAttempts], [996, 4, 20]);
    assert.deepEqual([fatal.finished, fatal.deadLettered, fatal.failedAttempts], [996, 4, 4]);
  },
  recovery([waiting, released]) {
    assert.deepEqual([waiting.finished, released.finished], [1000, 1000]);
    assert.ok(waiting.recovery.meanMs > 9000 && released.recovery.meanMs < 500);
  },
  noack([noack, xack]) {
    assert.ok(noack.lost > 0);
    assert.deepEqual([noack.finished + noack.lost, xack.finished], [1000, 1000]);
  },
  delref([delref, acked], { runs }) {
    assert.ok(delref.lost > 200);
    assert.deepEqual([acked.finished, runs[0].totals[0].finished], [1000, 1000]);
    assert.equal(runs[1].samples.at(-1).length, 0);
  },
  threshold([short, long]) {
    assert.ok(short.processedTwice > 50);
    assert.deepEqual([long.processedTwice, long.finished], [0, 1000]);
  },
  outage([hasty, pending]) {
    assert.ok(hasty.deadLetteredHealthy > 100);
    assert.equal(pending.finished, 1000);
  },
  delay([short, long]) {
    assert.ok(short.deadLetteredHealthy > 10);
    assert.equal(long.finished, 1000);
  },
  trim([plain, acked], { runs }) {
    const longest = runs.map(({ samples }) => Math.max(...samples.map(({ length }) => length)));
    assert.ok(plain.lost > 50 && longest[0] === 100 && longest[1] > 150);
    assert.equal(acked.finished, 1000);
  },
  sweep([nobody, sweeper], { runs }) {
    assert.ok(nobody.inProgress > 0 && runs.every(({ ending }) => ending === "atRest"));
    assert.equal(sweeper.finished, 1000);
  },
  upgrade([old, current]) {
    assert.deepEqual([old.finished, current.finished], [1000, 1000]);
    assert.ok(old.recovery.meanMs > 9000 && current.recovery.meanMs < 500);
  },
};

for (const { id, workload, policies } of presets) {
  test(`the ${id} preset makes its point, whatever the seed`, async () => {
    for (let seed = 1; seed <= 8; seed++) {
      const report = await simulate({ workload: { ...workload, seed }, policies });
      points[id](
        report.runs.map((run) => run.totals.at(-1)),
        report,
      );
    }
  });
}

test("a run's last sample agrees with its totals", async () => {
  const harms = ({ lost, processedTwice, failedAttempts }) => [
    lost,
    processedTwice,
    failedAttempts,
  ];
  for (const scenario of presets) {
    for (const { samples, totals } of (await simulate(scenario)).runs) {
      assert.deepEqual(samples.at(-1).groups.map(harms), totals.map(harms));
    }
  }
});

test("what is left out takes its default, and the seed decides the rest", async () => {
  const plain = await simulate();
  assert.deepEqual([plain.runs.length, plain.runs[0].totals[0].finished], [1, 1000]);
  const spelt = { workload: { seed: undefined, groups: [{}] }, policies: [{ ack: undefined }] };
  assert.deepEqual(await simulate(spelt), plain);
  assert.notDeepEqual(await simulate({ workload: { seed: 2 } }), plain);
});

test("a moment opens in a playground with the state that was sampled", async () => {
  const odd = { workload: { crashes: 5, groups: [{ name: 'a "b" # 组' }] }, policies: [{}] };
  for (const scenario of [...presets, odd]) {
    const { timesMs, runs } = await simulate(scenario);
    for (const [policy, { samples }] of runs.entries()) {
      for (const index of [0, 97, timesMs.length - 1]) {
        const history = await historyAt(scenario, { policy, atMs: timesMs[index] });
        const pg = await createPlayground({ history });
        assert.equal(pg.now, 1710000000000 + timesMs[index]);
        assert.equal(pg.run("XLEN orders").text, `(integer) ${samples[index].length}`);
        const info = pg.run("XINFO GROUPS orders").text;
        const read = (field) =>
          [...info.matchAll(new RegExp(`"${field}"\\n.*(?:\\(integer\\) (.+)|\\(nil\\))`, "g"))]
            .map((match) => (match[1] ? Number(match[1]) : null))
            .sort();
        const { groups } = samples[index];
        assert.deepEqual(read("pending"), groups.map((group) => group.pending).sort());
        assert.deepEqual(read("lag"), groups.map((group) => group.reportedLag).sort());
        pg.free();
      }
    }
  }
});

test("each server runs its own defaults, and refuses what it lacks", async () => {
  for (const server of ["redis-7.0", "redis-8.6", "valkey-9.1"]) {
    const scenario = { server, workload: { messages: 100, failurePercent: 10 } };
    assert.equal((await simulate(scenario)).runs[0].totals[0].finished, 100);
    const pg = await createPlayground({
      history: await historyAt(scenario, { policy: 0, atMs: 3000 }),
    });
    assert.equal(pg.server, server);
    assert.deepEqual((await policyChoices(server)).onFailure, ["nothing"]);
    await assert.rejects(simulate({ server, policies: [{ onFailure: "fail" }] }), {
      message: /^policies.0.onFailure needs Redis 8.8, and the server is /,
    });
  }
  await assert.rejects(simulate({ server: "redis-8.2" }), /no server redis-8.2.*nearest is/);
});

test("the totals say why the streams show other figures", async () => {
  const tooSoon = { ...preset("threshold"), policies: [{ claimAfterMs: 50, maxDeliveries: 2 }] };
  const { endedMs, totals } = (await simulate(tooSoon)).runs[0];
  const history = await historyAt(tooSoon, { policy: 0, atMs: endedMs });
  const { text } = (await createPlayground({ history })).run("XLEN dead:billing");
  assert.equal(text, `(integer) ${totals[0].deadLetters}`);
  assert.ok(totals[0].deadLetters > 500 && totals[0].deadLettered === 0);
});

test("a long run reports progress, lets other tasks run and can be cancelled", async () => {
  const large = { workload: { messages: 1_000_000 } };
  const controller = new AbortController();
  const shares = [];
  const onProgress = (share) => {
    if (shares.push(share) === 3) setImmediate(() => controller.abort());
  };
  const options = { onProgress, signal: controller.signal };
  await assert.rejects(simulate(large, options), { name: "AbortError" });
  assert.ok(shares[0] > 0 && shares[0] < shares[2] && shares.at(-1) < 1);
  await assert.rejects(historyAt(large, { policy: 0, atMs: 0 }, options), { name: "AbortError" });

  await simulate({}, { onProgress });
  assert.equal(shares.at(-1), 1);
});

test("a bad setting is refused by name", async () => {
  const two = [{}, { name: "other" }];
  for (const [scenario, message] of [
    [{ workload: { messages: 1e12 } }, /^workload.messages must be .* from 1 to 1000000\.$/],
    [{ workload: { messages: "5" } }, /^workload.messages must be a whole number/],
    [{ workload: { messages: 3, poison: 4 } }, /^workload.poison .* from 0 to 3\.$/],
    [{ workload: { seed: -1 } }, /^workload.seed/],
    [{ workload: { crashes: null } }, /^workload.crashes/],
    [{ workload: { groups: [{ batch: 1.5 }] } }, /^workload.groups.0.batch/],
    [{ workload: { groups: [{}, {}] } }, /^workload.groups.1.name/],
    [{ workload: { groups: [] } }, /^workload.groups must have from 1 to 4/],
    [{ workload: { mesages: 5 } }, /unknown field `mesages`/],
    [{ messages: 5 }, /unknown field `messages`/],
    [{ policies: [{}, { claimAfterMs: Number.NaN }] }, /^policies.1.claimAfterMs/],
    [{ policies: [{ onFailure: "retry" }] }, /`retry`, expected one of `nothing`, `silent`/],
    [{ policies: {} }, /expected a sequence/],
    [{ workload: { messages: 600_000, groups: two }, policies: [{}, {}] }, /is 2400000, and/],
  ]) {
    await assert.rejects(simulate(scenario), { name: "RangeError", message });
  }
  await assert.rejects(historyAt(preset("noack"), { policy: 2, atMs: 0 }), {
    cause: { type: "range", setting: "policy", min: 0, max: 1 },
  });
  await assert.rejects(historyAt({}, { policy: 0, atMs: 1e9 }), /atMs .* 0 to 100000/);
  await assert.rejects(simulate("poison"), TypeError);
});
