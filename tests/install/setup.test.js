// What set-up does about tools that are too old. Small shell scripts stand in for the tools.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { folderWith, ROOT, run } from "../support.js";

const MACHINES = folderWith();
const BASICS = "bash sh env make dirname sed grep head sort mkdir touch rm cp cmp chmod".split(" ");
const BINDGEN = /^wasm-bindgen = "=(.*)"/m.exec(readFileSync(join(ROOT, "Cargo.toml"), "utf8"))[1];

const prints = (text) => `echo "${text}"`;
const rust = (version) => `[ "$1" = --version ] && echo "rustc ${version} (abc 2025)" || echo /`;

/** An installer that puts `tool` under the folder that follows `option`. */
const installs = (option, tool) => `echo "$*"
  while [ "$1" != ${option} ]; do shift; done
  mkdir -p "$2/bin" && echo '${prints(`fetched ${tool}`)}' >"$2/bin/${tool}" && chmod +x "$2/bin/${tool}"`;

const GOOD = {
  cc: "",
  npm: "",
  node: prints("v22.12.0"),
  rustc: rust("1.96.0"),
  cargo: prints("cargo ran"),
  "wasm-pack": prints("wasm-pack 0.14.0"),
  "wasm-bindgen": prints(`wasm-bindgen ${BINDGEN}`),
  "wasm-opt": prints("wasm-opt version 121 (version_121)"),
};

/** Runs a shell command in a copy of the set-up, on a machine that has only these tools. */
function onMachine(tools, command) {
  const project = mkdtempSync(join(MACHINES, "machine-"));
  const bin = join(project, "bin");
  run(project, [
    "sh",
    "-c",
    "mkdir bin node_modules; touch package-lock.json node_modules/.installed-lock",
  ]);
  for (const name of ["scripts", "Makefile", "Cargo.toml"]) {
    cpSync(join(ROOT, name), join(project, name), { recursive: true });
  }

  for (const name of BASICS) {
    symlinkSync(run(ROOT, ["sh", "-c", `command -v ${name}`]).trim(), join(bin, name));
  }
  for (const [name, body] of Object.entries({ ...GOOD, ...tools })) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  }
  const env = { PATH: bin, XDG_CACHE_HOME: join(project, "cache") };
  return spawnSync("sh", ["-c", command], { cwd: project, env, encoding: "utf8" });
}

test("tools that are new enough are used as they are", () => {
  for (const version of ["20.19.0", "20.20.2", "22.12.0", "24.1.0"]) {
    const tools = { node: prints(`v${version}`), "wasm-pack": prints("wasm-pack 0.100.0") };
    const { status, stderr } = onMachine(tools, "make tools");
    assert.deepEqual([status, stderr], [0, ""], version);
  }
});

for (const [what, tools, named] of [
  ["Node 18", { node: prints("v18.20.4") }, /Node.js 22.12/],
  ["Node 20.9", { node: prints("v20.9.0") }, /Node.js 22.12/],
  ["Node 21", { node: prints("v21.7.3") }, /Node.js 22.12/],
  ["Node 22.11", { node: prints("v22.11.0") }, /Node.js 22.12/],
  ["Rust 1.63", { rustc: rust("1.63.0") }, /Rust 1.\d+ or later/],
  ["wasm-opt 108", { "wasm-opt": prints("wasm-opt version 108") }, /wasm-opt 121 or later/],
]) {
  test(`${what} stops the build before it compiles anything, and is named`, () => {
    const { status, stdout, stderr } = onMachine(tools, "make build");
    assert.notEqual(status, 0);
    assert.match(stderr, named);
    assert.equal(stdout, "");
  });
}

test("an old wasm-pack is replaced", () => {
  const tools = { "wasm-pack": prints("wasm-pack 0.13.1"), cargo: installs("--root", "wasm-pack") };
  const { stdout, stderr } = onMachine(tools, "scripts/with wasm -- sh -c wasm-pack");
  assert.match(stderr, /install wasm-pack --version 0.14/);
  assert.equal(stdout, "fetched wasm-pack\n");
});

test("an old wasm-opt is replaced, if there is micromamba", () => {
  const tools = {
    "wasm-opt": prints("wasm-opt version 108"),
    micromamba: installs("-p", "wasm-opt"),
  };
  const { stdout, stderr } = onMachine(tools, "scripts/with wasm -- sh -c wasm-opt");
  assert.match(stderr, /binaryen=121/);
  assert.equal(stdout, "fetched wasm-opt\n");
});

test("the manual's npx lines pass their options on to pelscope", () => {
  const pages = readdirSync(join(ROOT, "docs")).filter((name) => name.endsWith(".md"));
  const manual = ["README.md", ...pages.map((name) => `docs/${name}`)]
    .map((name) => readFileSync(join(ROOT, name), "utf8"))
    .join("\n");
  const calls = new Set(manual.match(/npx( -\S*)* pelscope/g));
  assert.deepEqual([...calls], ["npx --no -- pelscope"]);
});
