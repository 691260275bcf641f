// What must hold in a project that has installed the package, by whichever route.
import assert from "node:assert/strict";
import { join } from "node:path";
import { open, serve } from "../browser/support.js";
import { folderWith, ROOT, run, startServer } from "../support.js";

const NPX = ["npx", "--no", "--", "pelscope"];
const TOOLS = join(ROOT, "node_modules/.bin");

/** It needs both wasm files, the lessons and the Chinese catalogue. */
const USE = `import { createPlayground, type Step } from "pelscope";
import { lessons } from "pelscope/lessons";
import * as rebuild from "pelscope/rebuild";
import { simulate } from "pelscope/simulate";

const playground = await createPlayground({ lang: "zh-CN" });
const step: Step = playground.run("XADD orders * item mug");
const simulated = await simulate({});
export const result: string = [
  step.text,
  step.explanation.join().includes("已添加"),
  lessons.length > 0,
  Object.keys(rebuild).length > 0,
  Object.keys(simulated).length > 0,
].join(" ");

export function misuse(): void {
  // @ts-expect-error A line is a string.
  playground.run(1);
  // @ts-expect-error Events are typed, not \`any\`.
  step.events[0].nothing;
}
`;
const RESULT = '"1710000000000-0" true true true true';

export function newProject() {
  return folderWith({
    "package.json": '{ "name": "app", "private": true, "type": "module" }',
    "use.ts": USE,
    "index.html": `<!doctype html><title>App</title><output></output><script type="module">
      import { result } from "./use.ts"; document.querySelector("output").append(result)</script>`,
    "a.redis": "XADD s 1-0 a 1\n",
  });
}

export async function checkProject(t, project) {
  await t.test("it type-checks and runs in Node", () => {
    // A server's project has Node's types and not the DOM's.
    const options = "--strict --module nodenext --target es2022 --lib es2022 --types node";
    const paths = ["--typeRoots", join(ROOT, "node_modules/@types"), "--outDir", "out", "use.ts"];
    run(project, [join(TOOLS, "tsc"), ...options.split(" "), ...paths]);
    const main = 'import { result } from "./out/use.js"; console.log(result)';
    assert.equal(run(project, ["node", "--input-type=module", "-e", main]).trim(), RESULT);
  });

  await t.test("its command runs a file and serves the playground", async (t) => {
    assert.match(run(project, [...NPX, "run", "a.redis"]), /"1-0"/);
    // Without the `--`, npm would take this option for its own.
    assert.match(run(project, [...NPX, "--help"]), /pelscope run/);
    const url = await startServer(t, project, ["node_modules/.bin/pelscope", "--port", "0"]);
    await (await open(t, url))
      .getByRole("table", { name: /^Pending entries/ })
      .first()
      .waitFor();
  });

  await t.test("it runs in a built Vite app", async (t) => {
    run(project, [join(TOOLS, "vite"), "build", "--base", "./"]);
    const page = await open(t, await serve({ root: join(project, "dist") }));
    await page.getByText(RESULT).waitFor();
  });

  await t.test("it runs on Vite's development server", async (t) => {
    const vite = [join(TOOLS, "vite"), "--host", "127.0.0.1", "--port", "0"];
    const url = await startServer(t, project, vite);
    const page = await open(t, url, {
      before: (page) => page.route("**/favicon.ico", (r) => r.fulfill()),
    });
    await page.getByText(RESULT).waitFor();
  });
}
