import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { CLI, examples, folderWith, ROOT } from "../support.js";

function pelscope(cwd, ...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, "check", ...args], {
    cwd,
    encoding: "utf8",
  });
  const places = stdout.match(/^\S+:\d+(?=:)/gm) ?? [];
  return { status, stdout, stderr, places };
}

const check = (files, ...args) => pelscope(folderWith(files), ".", ...args);
const fence = (body) => `\`\`\`redis\n${body}\n\`\`\`\n`;
const DELIVER = `XADD s 1-0 f v\nXGROUP CREATE s g 0\nXREADGROUP GROUP g alice STREAMS s >`;

/** The numbers of the lines that end in the comment `fault`. */
function marked(name, text) {
  return text
    .split("\n")
    .flatMap((line, at) => (/fault( -->)?$/.test(line) ? `${name}:${at + 1}` : []));
}

test("this project's manual is right", () => {
  const { status, stdout, stderr } = pelscope(ROOT, "README.md", "docs");
  assert.equal(status, 0, stdout);
  assert.match(stderr, /Checked [1-9]\d* examples/);
  // These stand in code blocks, for readers to copy.
  const quoted = check({
    "a.html": examples("embedding", "html").join(""),
    "b.md": examples("hosts", "markdown").join(""),
  });
  assert.equal(quoted.status, 0, quoted.stdout);
});

test("it allows for IDs, times and an older server's replies", () => {
  const transcript = `> XADD s * f v
"1526569495631-0"
> XGROUP CREATE s g 0
OK
> XREADGROUP GROUP g alice STREAMS s >
> XAUTOCLAIM s g bob 3600000 0 JUSTID
1) "0-0"
2) 1) "1526569495631-0"
> XINFO GROUPS s
1) 1) name
   2) "g"
   3) pending
   4) (integer) 1
> XRANGE t - +
(empty list or set)
> XGROUP CREATE s g 0
(error) BUSYGROUP Consumer Group name already exists`;
  assert.deepEqual(check({ "a.md": fence(transcript) }).stdout, "");
});

test("each fault has its file and line", () => {
  const page = `# Title

${fence("XADD s 1-0 f v")}
${fence("> XLEN s # separate states fault\n(integer) 1")}
${fence("XADDD s * f v # fault\nXlenn s # fault\nXACK s # fault\n:advance soon # fault")}
${fence('XADD s 1-0 f v # fault\n"2-0"\nXLEN s # fault\n1) (integer) 1')}
${fence("XLEN # fault\n# pelscope: id=first\nXADD s 1-0 f v")}
${fence("# pelscope: continues=first\nXLEN s\n(integer) 1")}
${fence("# pelscope: fault\nPING")}
${fence("# pelscope: continues=fault\nPING")}
${fence("# pelscope: server=fault\nPING")}
${fence("# pelscope: panels=fault\nPING")}
${fence("# pelscope: lesson=fault")}
${fence("# pelscope: now=fault\nPING")}
${fence("# pelscope: compare id=fault\nPING")}
${fence(`# pelscope: ${"compare=PING ".repeat(7)} id=fault\nPING`)}
${fence("# pelscope: compare=PING compare=fault\nPING")}
${fence('XREAD BLOCK 0 STREAMS s $ # fault\n1) 1) "s"')}
Write \`<pel-scope oops>\` and not

\`\`\`html
<pel-scope><pre>XADDD</pre></pel-scope>
\`\`\`

<!--
${fence("XADDD")}-->

<div><pel-scope class="wide" oops><pre> <!-- fault -->
</pre></pel-scope></div>

<pel-scope autorun>

\`\`\`sh
XLEN # fault
\`\`\`

</pel-scope>
`;
  const html = `<!doctype html>
<pel-scope compare setup="
  XADD s 1-0 f v
  XLEN # fault
"><pre>
XNACK s g FAIL IDS 1 1-0 # fault
</pre></pel-scope>
<pre><code class="language-redis">&gt; PING
PONG
&gt; XLEN s # fault
(integer) 2
</code></pre>`;
  const { status, places, stdout } = check({
    "a.md": page,
    "in/b.html": html,
    "c.txt": fence("X"),
  });
  assert.deepEqual(places, [...marked("a.md", page), ...marked("in/b.html", html)], stdout);
  assert.equal(status, 1);
});

test("--server is the server of examples that name none", () => {
  const nack = `${DELIVER}\nXNACK s g FAIL IDS 1 1-0`;
  const files = { "a.md": fence(nack), "b.md": fence(`# pelscope: server=redis-8.8\n${nack}`) };
  assert.deepEqual(check(files, "--server", "redis-7.2").places, ["a.md:5"]);
  const unknown = check(files, "--server", "redis-8.2");
  assert.equal(unknown.status, 2);
  assert.match(unknown.stderr, /redis-7\.4.*valkey-9\.1/s);
});

test("a wrong call or an unreadable file gives status 2", () => {
  const folder = folderWith({ "a.md": Buffer.from([0xff, 0xfe, 0x41, 0]) });
  for (const args of [[], ["a.md"], ["missing.md"]])
    assert.equal(pelscope(folder, ...args).status, 2);
});

test("--update rewrites the replies that differ, and no other byte", () => {
  const page = (length, range) =>
    `\uFEFF# 标题  \n\n- item\n\n  \`\`\`redis\n  > XADD s * f "<v>"\n  "1526569495631-0"\n  > XLEN s\n` +
    `  (integer) ${length}  # so far\n  \`\`\`\n\n> \`\`\`redis\n> XLEN t\n> (integer) ${length - 1}\n> \`\`\`\n\n` +
    `<div><pel-scope><pre>\nXADD s 1-0 f "&lt;v>"\nXRANGE s - +\n${range}</pre></pel-scope></div>`;
  const right = page(1, '1) 1) "1-0"\n   2) 1) "f"\n      2) "&lt;v>"');
  for (const ending of ["\n", "\r\n"]) {
    const folder = folderWith({ "real/a.md": page(7, "(empty array)").replaceAll("\n", ending) });
    const file = join(folder, "real/a.md");
    chmodSync(file, 0o640);
    symlinkSync(file, join(folder, "link.md"));
    assert.equal(pelscope(folder, "link.md").places.length, 3);
    assert.equal(pelscope(folder, "link.md", "--update").status, 0);
    assert.equal(readFileSync(file, "utf8"), right.replaceAll("\n", ending));
    assert.deepEqual(
      [statSync(file).mode & 0o777, readdirSync(join(folder, "real"))],
      [0o640, ["a.md"]],
    );
  }
});

test("--update keeps a list of ten items aligned, and leaves an unwritten error a fault", () => {
  const folder = folderWith({ "a.md": fence("XADD s 1-0 f v\nXINFO STREAM s\n(nil)\nXLEN") });
  assert.equal(pelscope(folder, "a.md", "--update").places.length, 1);
  const updated = readFileSync(join(folder, "a.md"), "utf8");
  assert.match(updated, /^ 1\) "length"\n 2\) \(integer\) 1$.*^10\) /ms);
  const stale = folderWith({ "a.md": updated.replace("(integer) 1", "(integer) 2") });
  pelscope(stale, "a.md", "--update");
  assert.equal(readFileSync(join(stale, "a.md"), "utf8"), updated);
});

test("a read that waits is held to its written reply", () => {
  const waiting = (item) =>
    fence(`> XREAD BLOCK 0 STREAMS s $
1) 1) "s"
   2) 1) 1) "1526569495631-0"
         2) 1) "item"
            2) "${item}"
> XADD s * item mug
"1526569495631-0"`);
  assert.equal(check({ "a.md": waiting("mug") }).status, 0);
  const { status, stdout } = check({ "a.md": waiting("pen") });
  assert.equal(status, 1);
  assert.match(stdout, /a\.md:2:.*"pen".*"mug"/s);
});
