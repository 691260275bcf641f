import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { examples, folderWith, ROOT, run } from "../support.js";
import { checkProject, newProject } from "./checks.js";

/** A repository of the checkout as it now stands, without its build output. */
function snapshot() {
  const repository = folderWith();
  const names = run(ROOT, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const name of names.split("\0")) {
    if (name && existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(repository, name));
  }
  const git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com"];
  for (const step of ["init", "add .", "commit --no-gpg-sign -m Snapshot"]) {
    run(repository, [...git, ...step.split(" ")]);
  }
  return `file://${repository}`;
}

const url = snapshot();
// Other people's crates need not be compiled again; the project's own are.
const env = { CARGO_TARGET_DIR: process.env.CARGO_TARGET_DIR ?? join(ROOT, "target") };

test("npm installs from a git URL", async (t) => {
  const project = newProject();
  const output = run(
    project,
    ["sh", "-c", `npm install --allow-git=root --foreground-scripts git+${url} 2>&1`],
    env,
  );
  // npm may ask for the build once as it installs and once as it packs; more would be recursion.
  const builds = output.match(/pelscope: building from source/g) ?? [];
  assert.ok(builds.length === 1 || builds.length === 2, output);
  await checkProject(t, project);
});

test("cargo takes the engine from a git URL, as the manual says", () => {
  const [dependencies] = examples("api", "toml");
  const [main] = examples("api", "rust");
  const project = folderWith({
    "Cargo.toml": `[package]\nname = "pelscope-user"\nedition = "2024"\n${dependencies.replace("GIT_URL", url)}`,
    "src/main.rs": main,
  });
  assert.equal(run(project, ["cargo", "run", "-q"], env), /; \/\/ (.*\n)/.exec(main)[1]);
});
