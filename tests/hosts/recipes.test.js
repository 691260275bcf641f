// Builds a site with each real tool, from the recipes as docs/hosts.md has them.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { command, eventually, open, screenshot, serve } from "../browser/support.js";
import { expectOwners, hostPage, ready, tag } from "../browser/support-embed.js";
import { CLI, examples, folderWith, run } from "../support.js";

const [FENCE] = examples("hosts", "markdown");
const PAGE = `# Groups\n\nAn order is delivered.\n\n${FENCE}\n\`\`\`sh\necho other\n\`\`\`\n`;

/** Writes a project with the `pelscope` folder at `place`, builds it, and serves `output`. */
async function build(files, place, program, output) {
  const folder = folderWith(files);
  run(folder, [CLI, "copy", place]);
  if (program?.[0] === "vitepress") {
    symlinkSync(join(process.env.PELSCOPE_VITEPRESS, "node_modules"), join(folder, "node_modules"));
    program[0] = "node_modules/.bin/vitepress";
  }
  if (program) run(folder, program);
  return serve({ root: join(folder, output), folder: "/manual/" });
}

/** `S`, `/`, `?` and the arrows are shortcuts in these tools. */
async function drive(page, name) {
  const embed = await ready(page);
  assert.equal(await page.locator("pel-scope").count(), 1);
  await expectOwners(embed, ["alice"]);
  assert.equal(await embed.locator(".listing").getByText("XGROUP").count(), 0);
  const address = page.url();
  const input = embed.getByLabel("Command", { exact: true });
  await input.pressSequentially("XLEN s/?nf");
  await input.press("ArrowLeft");
  assert.equal(await input.inputValue(), "XLEN s/?nf");
  await command(embed, "XCLAIM orders billing bob 0 1-0");
  await expectOwners(embed, ["bob"]);
  assert.equal(page.url(), address);
  await screenshot(page, `host-${name}`);
  return embed;
}

test("plain HTML", async (t) => {
  const [head] = examples("hosts", "html", "Plain HTML");
  const body = FENCE.replace("```redis\n", '<pre><code class="language-redis">').replace(
    "```",
    "</code></pre>",
  );
  const url = await build({ "index.html": hostPage(body, { head }) }, "pelscope", null, ".");
  await drive(await open(t, url), "html");
});

test("mdBook", async (t) => {
  const files = {
    "book.toml": '[book]\ntitle = "Manual"\n',
    "theme/head.hbs": examples("hosts", "html", "mdBook")[0],
    "src/SUMMARY.md": "- [Home](home.md)\n- [Groups](guide/groups.md)\n",
    "src/home.md": "# Home\n",
    "src/guide/groups.md": PAGE,
  };
  const url = await build(files, "src/pelscope", ["mdbook", "build"], "book");
  await drive(await open(t, `${url}guide/groups.html`, { allow: [url] }), "mdbook");
});

const [SCRIPT, SUPERFENCES] = examples("hosts", "yaml", "MkDocs");

// Both themes are told to ask no other site for a highlighter or fonts.
for (const [name, settings] of [
  ["mkdocs", "theme: {name: mkdocs, highlightjs: false}\n"],
  ["material", `theme: {name: material, font: false}\n${SUPERFENCES}`],
]) {
  test(`MkDocs with the ${name} theme`, async (t) => {
    const files = {
      "mkdocs.yml": `site_name: Manual\n${SCRIPT}${settings}`,
      "docs/index.md": "# Home\n",
      "docs/groups.md": PAGE,
    };
    const url = await build(files, "docs/pelscope", ["mkdocs", "build", "--strict"], "site");
    await drive(await open(t, `${url}groups/`, { allow: [url] }), name);
  });
}

test("VitePress", async (t) => {
  const files = {
    ".vitepress/config.mjs": examples("hosts", "js", "VitePress")[0],
    "index.md": `# Home\n\n[Groups](./groups.md)\n\n${tag()}\n`,
    // An expression makes Vue hydrate the page piece by piece.
    "groups.md": `${PAGE}\nThere are {{ 1 + 1 }}. [Home](./index.md)\n`,
  };
  const url = await build(files, "public/pelscope", ["vitepress", "build"], ".vitepress/dist");
  const page = await open(t, `${url}groups.html`, { colorScheme: "dark" });
  const embed = await drive(page, "vitepress");
  assert.match(await embed.evaluate((element) => getComputedStyle(element).colorScheme), /dark/);

  // From here on the site changes its pages without loading.
  for (const name of ["Home", "Groups"]) {
    await page.locator("main").getByRole("link", { name, exact: true }).click();
    await eventually(async () => assert.match(await page.innerText("h1"), new RegExp(name)));
    await expectOwners(await ready(page), ["alice"]);
  }
});
