// For tests that run programs in folders of their own, and the manual's examples.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { stripVTControlCharacters } from "node:util";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const CLI = join(ROOT, "pkg/dist/cli.js");

/** A folder outside the checkout with these files, which goes when the process ends. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "pelscope-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Gives a program's output, or throws with what it complained of. */
export function run(cwd, [program, ...args], env = {}) {
  const options = { cwd, env: { ...process.env, ...env }, encoding: "utf8", stdio: "pipe" };
  try {
    return execFileSync(program, args, options);
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout ?? ""}`);
  }
}

/** Runs a server until test `t` ends, and gives the address that it prints. */
export function startServer(t, cwd, [program, ...args]) {
  const child = spawn(program, args, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  t.after(() => child.kill() && exited);
  return new Promise((resolve, reject) => {
    let output = "";
    child.stdout.on("data", (chunk) => {
      output += chunk;
      const address = /http:\/\/127\.0\.0\.1:\d+\//.exec(stripVTControlCharacters(output));
      if (address) resolve(address[0]);
    });
    exited.then(() => reject(new Error(`${program} ended: ${output}`)), reject);
  });
}

/** The code blocks in one language of a page under docs/, or of one of its sections. */
export function examples(name, language, heading) {
  const text = readFileSync(join(ROOT, `docs/${name}.md`), "utf8");
  const part = heading ? text.split(`\n## ${heading}\n`)[1].split("\n## ")[0] : text;
  const blocks = [...part.matchAll(/^(`{3,})(\w+)\n(.*?)^\1$/gms)];
  return blocks.filter((block) => block[2] === language).map((block) => block[3]);
}

/** A seeded source of whole numbers: `pick(n)` is below `n`. */
export function random(seed) {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * below);
  };
}
