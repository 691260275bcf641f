// How an embed behaves in someone else's page.
import assert from "node:assert/strict";
import test from "node:test";
import { command, eventually, open, serve } from "./support.js";
import {
  expectOwners,
  history,
  host,
  hostPage,
  LOADER,
  press,
  ready,
  tag,
} from "./support-embed.js";

const GAP = '<div style="height:3000px"></div>';
const CLAIM = "XCLAIM orders billing bob 0 1-0";

test("nothing more loads until an embed is near, and twenty share one wasm", async (t) => {
  const requests = [];
  const page = await host(t, GAP + tag().repeat(20), {
    before: async (page) => {
      page.on("request", (request) => requests.push(request.url()));
      await page.addInitScript(() => {
        const { instantiateStreaming } = WebAssembly;
        window.compiled = 0;
        WebAssembly.instantiateStreaming = (...given) => {
          window.compiled++;
          return instantiateStreaming(...given);
        };
      });
    },
  });
  await page.waitForLoadState("networkidle");
  assert.deepEqual(
    requests.map((url) => url.split("/").pop()).filter((name) => name !== "favicon.ico"),
    ["host.html", "pelscope.js"],
  );
  await ready(page);
  await page.locator("pel-scope").evaluateAll((all) => Promise.all(all.map((e) => e.load())));
  assert.equal(requests.filter((url) => url.endsWith(".wasm")).length, 1);
  assert.equal(await page.evaluate(() => window.compiled), 1);
  await command(await ready(page, 19), CLAIM);
  await expectOwners(await ready(page, 19), ["bob"]);
  await expectOwners(await ready(page, 0), ["alice"]);
});

test("the block stays readable without JavaScript", async (t) => {
  const page = await host(t, tag(), { javaScriptEnabled: false });
  assert.ok(await page.getByText("XADD orders").isVisible());
});

test("the block stays readable if the wasm fails, and loading can be tried again", async (t) => {
  const page = await host(t, tag(), {
    before: (page) => page.route("**/*.wasm", (route) => route.abort(), { times: 1 }),
    expected: /Failed to load resource/,
  });
  await page.getByText("did not load").waitFor();
  assert.ok(await page.locator("pel-scope > pre").isVisible());
  await press(page, "Try again");
  await expectOwners(await ready(page), ["alice"]);
});

test("styles leak neither way", async (t) => {
  const hostile = `<style>* { color: red !important; letter-spacing: 9px; text-transform: uppercase;
    font: italic 30px/3 serif; text-align: right; white-space: pre; --text: red; --mono: serif }</style>`;
  const look = async (head) => {
    const page = await host(t, `${tag()}<button class="primary card">Own</button>`, { head });
    const step = (await ready(page)).getByRole("button", { name: "Reset" });
    const style = (element) => {
      const computed = getComputedStyle(element);
      return Object.fromEntries(
        [...computed].map((name) => [name, computed.getPropertyValue(name)]),
      );
    };
    const sheets = await page.evaluate(
      () => document.styleSheets.length + document.adoptedStyleSheets.length,
    );
    return { style: await step.evaluate(style), sheets };
  };
  const [plain, attacked] = [await look(LOADER), await look(LOADER + hostile)];
  assert.deepEqual(attacked.style, plain.style);
  assert.equal(plain.sheets, 0);
});

test("it takes no focus, scrolls nothing, keeps its keys and stores nothing", async (t) => {
  const page = await host(t, `<input autofocus><div style="height:900px"></div>${tag()}${GAP}`);
  await page.locator("[state=ready]").waitFor();
  const embed = page.locator("pel-scope");
  await embed.evaluate((element) => element.run("XRANGE orders - +"));
  await expectOwners(embed, ["alice"]);
  const where = await page.evaluate(() => [scrollY, document.activeElement.localName]);
  assert.deepEqual(where, [0, "input"]);

  await page.evaluate(() => {
    window.heard = [];
    for (const type of ["keydown", "keypress", "keyup"]) {
      document.addEventListener(type, ({ key }) => window.heard.push(key));
    }
  });
  await embed.getByLabel("Command", { exact: true }).pressSequentially("XLEN s/?\n");
  assert.equal((await history(embed)).at(-1), 'XLEN "s/?"');
  const traces = await page.evaluate(async () => [
    ...window.heard,
    ...Object.keys(localStorage),
    ...Object.keys(sessionStorage),
    ...(await indexedDB.databases()),
    ...document.cookie,
    ...location.hash,
  ]);
  assert.deepEqual(traces, []);
});

test("it adds nothing to the page's own markup, whatever it loads later", async (t) => {
  const page = await host(t, GAP + tag('compare lang="zh-CN"') + tag('panels="diagram"'));
  const count = () => page.evaluate(() => document.querySelectorAll("*").length);
  const before = await count();
  await (await ready(page)).getByRole("heading", { name: /NOACK/ }).first().waitFor();
  await (await ready(page, 1)).evaluate((element) => element.link());
  assert.equal(await count(), before);
});

test("it keeps its state when moved, and frees it when removed", async (t) => {
  const page = await host(t, `${tag()}<aside></aside>`);
  const embed = await ready(page);
  await command(embed, CLAIM);
  await embed.evaluate((element) => document.querySelector("aside").append(element));
  await expectOwners(embed, ["bob"]);
  await command(embed, CLAIM.replace("bob", "carol"));
  await expectOwners(embed, ["carol"]);

  await embed.evaluate((element) => {
    Object.assign(window, { element, playground: element.playground });
    element.remove();
  });
  await eventually(() => assert.rejects(page.evaluate("playground.position"), /freed/));
  await page.evaluate("document.querySelector('main').append(element)");
  await expectOwners(await ready(page), ["alice"]);
});

test("it starts afresh when the page changes its block", async (t) => {
  const embed = await ready(await host(t, tag()));
  await embed.evaluate(({ firstChild }) => {
    firstChild.textContent = firstChild.textContent.replace("alice", "carol");
  });
  await expectOwners(embed, ["carol"]);
});

test("the script can be loaded twice", async (t) => {
  const page = await host(t, tag(), { head: LOADER + LOADER.replace(".js", ".js?again") });
  await expectOwners(await ready(page), ["alice"]);
});

test("importing it on a server does nothing", async () => {
  const before = Object.keys(globalThis);
  await import("pelscope/site/pelscope.js");
  assert.deepEqual(Object.keys(globalThis), before);
});

test("it works under a strict Content-Security-Policy", async (t) => {
  const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";
  const body = `${tag('autorun panels="console timeline stream pending consumers diagram"')}
    ${tag("compare")}<iframe title="Frame" src="embed.html#autorun&script=PING"></iframe>`;
  const page = await host(t, body, { headers: { "content-security-policy": policy } });
  const embed = await ready(page);
  await command(embed, CLAIM);
  await expectOwners(embed, ["bob"]);
  await (await ready(page, 1)).getByRole("heading", { name: /NOACK/ }).first().waitFor();
  await page.frameLocator("iframe").getByText("PONG").first().waitFor();
});

test("it works from another origin, and links to the playground there", async (t) => {
  const other = await serve({ headers: { "access-control-allow-origin": "*" } });
  const head = LOADER.replace("pelscope.js", `${other}pelscope.js`);
  const url = await serve({ root: "docs", files: { "host.html": hostPage(tag(), { head }) } });
  const embed = await ready(await open(t, `${url}host.html`, { allow: [other] }));
  await expectOwners(embed, ["alice"]);
  assert.ok((await embed.evaluate((e) => e.link())).startsWith(`${other}index.html#`));
});

test("markup in a script stays text, and a frame's address cannot redirect its link", async (t) => {
  const script = 'XADD <img/src=x/onerror=alert(1)> * "<b>" "</pre>"';
  const fragment = new URLSearchParams({
    script,
    autorun: "",
    playground: "elsewhere",
    onclick: "x",
  });
  const page = await open(t, `embed.html#${fragment}`);
  const embed = await ready(page);
  await embed.getByText('"1710000000000-0"').first().waitFor();
  assert.equal(await page.locator("img, [onclick]").count(), 0);
  assert.match(await embed.evaluate((element) => element.link()), /index\.html#/);
});
