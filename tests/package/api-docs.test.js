// Runs the examples of docs/api.md. A line such as `step.text; // "OK"` must give that value.
import assert from "node:assert/strict";
import test from "node:test";
import { examples, ROOT, run } from "../support.js";

const STATED = /^(.+); \/\/ (["'].*)$/gm;
const blocks = examples("api", "js");

test("the manual has examples, and each states a result", () => {
  assert.ok(blocks.length > 0);
  for (const block of blocks) assert.ok(block.match(STATED), block);
});

for (const [index, block] of blocks.entries()) {
  test(`example ${index + 1} gives what it states`, () => {
    const checked = block.replace(STATED, "assert.equal($1, $2);");
    const program = `import assert from "node:assert/strict";\n${checked}`;
    run(ROOT, ["node", "--input-type=module", "-e", program]);
  });
}
