import assert from "node:assert/strict";
import { join } from "node:path";
import test from "node:test";
import { open, serve } from "../browser/support.js";
import { expectOwners, hostPage, ready } from "../browser/support-embed.js";
import { examples, folderWith, ROOT, run } from "../support.js";
import { checkProject, newProject } from "./checks.js";

const [tarball, site] = run(ROOT, ["scripts/dist", folderWith()]).trim().split("\n");

test("the package tarball installs with no build", async (t) => {
  const project = newProject();
  // A build would find these first, and fail.
  const traps = folderWith({ make: "", cargo: "" });
  run(traps, ["sh", "-c", "for name in *; do ln -sf /bin/false $name; done"]);
  run(project, ["npm", "install", tarball], { PATH: `${traps}:${process.env.PATH}` });
  await checkProject(t, project);
});

test("the site archive unpacks to the folder that the manual's first example names", async (t) => {
  const body = examples("embedding", "html")[0];
  const root = folderWith({ "index.html": hostPage(body, { head: "" }) });
  run(root, ["tar", "-xzf", site]);
  await expectOwners(await ready(await open(t, await serve({ root }))), ["alice"]);
  assert.match(run(root, ["ls", join(root, "pelscope")]), /embed\.html\nindex\.html/);
});
