import assert from "node:assert/strict";
import { test } from "node:test";
import { createPlayground } from "pelscope";
import { judge, lessons, loadLessons } from "pelscope/lessons";

async function play(lesson, script, options) {
  const playground = await createPlayground(options);
  playground.runScript(lesson.setup);
  playground.runScript(script);
  return playground;
}

test("the built package passes each route, and fails the set-up and each mistake", async () => {
  assert.ok(lessons.length >= 12);
  for (const lesson of lessons) {
    const routes = [lesson.solution, ...lesson.alternatives];
    for (const script of ["", ...routes, ...lesson.mistakes]) {
      const { passed } = await judge(lesson, await play(lesson, script));
      assert.equal(passed, routes.includes(script), `${lesson.id}: ${script}`);
    }
  }
});

test("a playground is judged where it stands, whenever its clock started", async () => {
  const [lesson] = lessons;
  const playground = await play(lesson, lesson.solution, { now: 1800000000000 });
  const atEnd = judge(lesson, playground);
  playground.undo();
  assert.equal((await atEnd).passed, true);
  const { passed, goals, trap } = await judge(lesson, playground);
  assert.deepEqual([passed, trap], [false, null]);
  assert.deepEqual(goals.at(-1), { id: "finish", met: false, done: [], left: ["2-0", "3-0"] });
});

test("misuse is named", async () => {
  const playground = await createPlayground();
  await assert.rejects(judge(lessons[0], playground), /does not begin with the lesson's set-up/);
  await assert.rejects(judge({ id: "nope" }, playground), /no lesson "nope"/);
  await assert.rejects(loadLessons("fr"), /lang must be/);
});

test("Chinese changes the words and keeps the scripts", async () => {
  const chinese = await loadLessons("zh-CN");
  const scripts = ({ id, setup, solution }) => [id, setup, solution];
  assert.deepEqual(chinese.map(scripts), lessons.map(scripts));
  for (const { title } of chinese) assert.match(title, /\p{Script=Han}/u);
});

test("no lesson's ID ever goes, since links and stored progress name it", () => {
  const published = `reading-is-not-finishing where-reads-start dead-consumer sweeping noack
    handing-work-back poison-message repairs acknowledge-and-delete trimming-safely
    removing-a-consumer lag-and-idempotence`.split(/\s+/);
  const missing = published.filter((id) => !lessons.some((lesson) => lesson.id === id));
  assert.deepEqual(missing, []);
});
