// Builds a site with each real tool, from the recipes as docs/hosts.md has them.
import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import test, { after, before } from "node:test";
import { dialog } from "../browser/keep-support.js";
import { command, eventually, open, screenshot, serve } from "../browser/support.js";
import { DELIVER, expectOwners, host, hostPage, ready, tag } from "../browser/support-embed.js";
import { CLI, examples, folderWith, ROOT, run, startServer } from "../support.js";

const [FENCE] = examples("hosts", "markdown");
const PAGE = `# Groups\n\nAn order is delivered.\n\n${FENCE}\n\`\`\`sh\necho other\n\`\`\`\n`;

/** Where Share's snippets load from: `pelscope`'s own server, which is another origin. */
const origin = await startServer({ after }, ROOT, [process.execPath, CLI, "--port", "0"]);
/** Share's three snippets for a comparison, and the README's element. */
let snippets;

before(async (t) => {
  const script = `${DELIVER}\nSET note "{{ <b> }} _a_ *b*"\nXNACK orders billing FAIL IDS 1 1-0`;
  const embed = await ready(
    await host(t, tag(`compare playground="${origin}"`, script.replace("<", "&lt;"))),
  );
  await command(embed, "XCLAIM orders billing bob 0 1-0");
  const share = await dialog(await open(t, await embed.evaluate((it) => it.link())), "Share");
  const read = (name) => share.getByRole("textbox", { name }).inputValue();
  const readme = /^<div><pel-scope.*?<\/div>$/ms.exec(
    readFileSync(join(ROOT, "README.md"), "utf8"),
  )[0];
  snippets = {
    element: await read("Element"),
    fence: await read("Code block"),
    iframe: await read("Iframe"),
    readme,
  };
});

const pasted = (...names) =>
  `# Snippets\n\n${names.map((name) => snippets[name]).join("\n\nText.\n\n")}\n`;
const ALL = ["element", "fence", "readme", "iframe"];

/** Each snippet that was pasted into the page shows what was shared. */
async function expectSnippets(t, url, names = ALL) {
  const page = await open(t, url, { allow: [origin, new URL("/manual/", url).href] });
  for (const [index, name] of names.entries()) {
    if (name === "iframe") await page.locator("iframe").scrollIntoViewIfNeeded();
    const embed = await ready(
      name === "iframe" ? page.frameLocator("iframe") : page,
      name === "iframe" ? 0 : index,
    );
    await expectOwners(embed, name === "readme" ? ["alice"] : ["bob", "bob", "bob"]);
    if (name !== "readme")
      assert.match(await embed.evaluate((it) => it.script), /"{{ <b> }} _a_ \*b\*"/);
  }
}

/** Writes a project with the `pelscope` folder at `place`, builds it, and serves `output`. */
async function build(files, place, program, output) {
  const folder = folderWith(files);
  run(folder, [CLI, "copy", place]);
  const installed = program && process.env[`PELSCOPE_${program[0].toUpperCase()}`];
  if (installed) {
    symlinkSync(join(installed, "node_modules"), join(folder, "node_modules"));
    program[0] = `node_modules/.bin/${program[0]}`;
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
    "src/SUMMARY.md": "- [Home](home.md)\n- [Groups](guide/groups.md)\n- [Snippets](snippets.md)\n",
    "src/snippets.md": pasted(...ALL),
    "src/home.md": "# Home\n",
    "src/guide/groups.md": PAGE,
  };
  const url = await build(files, "src/pelscope", ["mdbook", "build"], "book");
  await drive(await open(t, `${url}guide/groups.html`, { allow: [url] }), "mdbook");
  await expectSnippets(t, `${url}snippets.html`);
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
      "docs/groups.md":
        name === "material" ? PAGE.replace("```redis", '```redis title="Deliver"') : PAGE,
      "docs/snippets.md": pasted(...ALL),
    };
    const url = await build(files, "docs/pelscope", ["mkdocs", "build", "--strict"], "site");
    await drive(await open(t, `${url}groups/`, { allow: [url] }), name);
    await expectSnippets(t, `${url}snippets/`);
  });
}

test("VitePress", async (t) => {
  const files = {
    ".vitepress/config.mjs": examples("hosts", "js", "VitePress")[0],
    "index.md": `# Home\n\n[Groups](./groups.md)\n\n${tag()}\n`,
    "snippets.md": pasted(...ALL),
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
  await expectSnippets(t, `${url}snippets.html`);
});

test("Sphinx", async (t) => {
  const directive = (name, body) =>
    `.. ${name}\n\n${body.replace(/^```.*\n?/gm, "").replace(/^(?=.)/gm, "   ")}\n\n`;
  const snippet = (name) =>
    directive(name === "fence" ? "code-block:: redis" : "raw:: html", snippets[name]);
  const files = {
    "conf.py": examples("hosts", "python", "Sphinx")[0],
    "_static/embeds.js": examples("hosts", "js", "Sphinx")[0],
    "index.rst": `Groups\n======\n\n${directive("code-block:: redis", FENCE)}`,
    "snippets.rst": `:orphan:\n\nSnippets\n========\n\n${ALL.map(snippet).join("")}`,
  };
  const url = await build(
    files,
    "_static/pelscope",
    ["sphinx-build", "-W", "-q", ".", "_build"],
    "_build",
  );
  await drive(await open(t, url), "sphinx");
  await expectSnippets(t, `${url}snippets.html`);
  assert.equal(
    run(ROOT, [
      process.execPath,
      CLI,
      "check",
      folderWith({ "a.html": await (await fetch(url)).text() }),
    ]),
    "",
  );
});

test("Docusaurus", async (t) => {
  const config = {
    title: "Manual",
    url: "https://example.org",
    baseUrl: "/manual/",
    themes: ["@docusaurus/theme-classic"],
    plugins: [["@docusaurus/plugin-content-docs", { routeBasePath: "/" }]],
    clientModules: ["./embeds.js"],
  };
  const files = {
    "package.json": "{}",
    "docusaurus.config.js": `export default ${JSON.stringify(config)}`,
    "embeds.js": examples("hosts", "js", "Docusaurus")[0],
    "docs/index.md": PAGE,
    "docs/snippets.md": pasted("fence", "iframe"),
  };
  const url = await build(
    files,
    "static/pelscope",
    ["docusaurus", "build", "--no-minify"],
    "build",
  );
  const page = await open(t, url, { allow: [origin] });
  await drive(page, "docusaurus");
  // The site changes its pages without loading.
  await page.getByRole("link", { name: "Snippets", exact: true }).first().click();
  await eventually(async () => assert.equal(await page.innerText("h1"), "Snippets"));
  await expectOwners(await ready(page), ["bob", "bob", "bob"]);
  await expectSnippets(t, `${url}snippets/`, ["fence", "iframe"]);
});
