// `pelscope/server` under other test runners, and in a bundle.
import assert from "node:assert/strict";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { folderWith, ROOT } from "../support.js";
import { runProgram } from "./support.js";

const USE = `
  const server = await listen({ clock: "manual", ...options });
  const redis = new Redis(server.url);
  const read = redis.xread("BLOCK", 0, "STREAMS", "s", "$");
  await server.untilBlocked(1, { timeout: 60000 });
  server.playground.run(["XADD", "s", "1-0", "n", Buffer.from("1")]);
  const id = (await read)[0][1][0][0];
  await server.link();
  await redis.quit();
  await server.close();`;
const TEST = `test("reads", async () => { const options = {}; ${USE}; expect(id).toBe("1-0"); }, 60000);`;
const IMPORTS = 'import Redis from "ioredis"; import { listen } from "pelscope/server";';
const REQUIRES = 'const Redis = require("ioredis"), { listen } = require("pelscope/server");';

/** A project with a copy of the package, since runners treat a linked one as source. */
function project(files) {
  const folder = folderWith({ "package.json": "{}", ...files });
  for (const part of ["package.json", "pkg/dist", "pkg/wasm"]) {
    cpSync(join(ROOT, part), join(folder, "node_modules/pelscope", part), { recursive: true });
  }
  symlinkSync(join(ROOT, "node_modules/ioredis"), join(folder, "node_modules/ioredis"));
  return folder;
}

async function succeeds(cwd, command) {
  const { status, stdout, stderr } = await runProgram(command, { cwd, env: { NO_COLOR: "1" } });
  assert.equal(status, 0, stdout + stderr);
  return stdout + stderr;
}

test("Jest, with no configuration", async () => {
  const folder = project({ "a.test.js": REQUIRES + TEST });
  assert.match(await succeeds(folder, ["jest", "--no-watchman"]), /Tests: +1 passed/);
});

test("Vitest", async () => {
  const folder = project({ "a.test.mjs": IMPORTS + TEST });
  assert.match(await succeeds(folder, ["vitest", "run", "--globals"]), /Tests +1 passed/);
});

test("an esbuild bundle, given the wasm's bytes, path or address", async () => {
  const folder = project({
    "main.js": `${IMPORTS} import bytes from "pelscope/wasm";
      const path = "node_modules/pelscope/pkg/wasm/core/core_bg.wasm";
      const url = require("node:url").pathToFileURL(path);
      const options = { wasm: { bytes, path, url }[process.argv[2]] };
      (async () => { ${USE}; console.log(id); })();`,
  });
  const flags = ["--bundle", "--platform=node", "--target=node20", "--loader:.wasm=binary"];
  await succeeds(folder, ["esbuild", "main.js", ...flags, "--outfile=out/main.js"]);
  for (const form of ["bytes", "path", "url"]) {
    assert.equal(await succeeds(folder, [process.execPath, "out/main.js", form]), "1-0\n");
  }
});
