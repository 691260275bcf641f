// Playwright drives only its own build of WebKit, so this speaks WebDriver to the system's.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import test from "node:test";
import { eventually, serve } from "../browser/support.js";
import { DELIVER, hostPage, tag } from "../browser/support-embed.js";
import { ROOT } from "../support.js";

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts WebKit on a virtual screen, and gives a function that sends its session a request. */
async function startWebKit(t) {
  const screen = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1440x1200x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const DISPLAY = `:${String((await once(screen.stdout, "data"))[0]).trim()}`;
  const port = await freePort();
  const driver = spawn("WebKitWebDriver", [`--port=${port}`], {
    env: { ...process.env, DISPLAY },
    stdio: "ignore",
  });
  let session = "";
  const send = async (path, body, method = body ? "POST" : "GET") => {
    const response = await fetch(`http://127.0.0.1:${port}${session}${path}`, {
      method,
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    assert.ok(response.ok, value?.message || value?.error);
    return value;
  };
  t.after(async () => {
    if (session) await send("", undefined, "DELETE");
    driver.kill();
    screen.kill();
  });
  await eventually(() => send("/status"));
  session = `/session/${(await send("/session", { capabilities: {} })).sessionId}`;
  return send;
}

/** Runs in the page: its text, and each element that clips its text or has a needless scrollbar. */
function survey() {
  const within = (root) =>
    [...root.querySelectorAll("*")].flatMap((it) => [
      it,
      ...(it.shadowRoot ? within(it.shadowRoot) : []),
    ]);
  const all = within(document).filter((it) => it.clientHeight);
  const spare = (it) =>
    Math.max(it.scrollHeight - it.clientHeight, it.scrollWidth - it.clientWidth);
  const scrolls = (it) => /auto|scroll/.test(getComputedStyle(it).overflow);
  const isFaulty = (it) =>
    it.matches("textarea")
      ? spare(it) > 2
      : scrolls(it) && it.querySelector("table") && spare(it) > 0;
  return {
    cells: all.filter((it) => it.matches("td")).map((it) => it.textContent.trim()),
    faults: all.filter(isFaulty).map((it) => `${it.localName}.${it.className}: ${spare(it)} px`),
  };
}

test("the page, an embed and a comparison work in WebKit, with nothing clipped", async (t) => {
  const body = tag() + tag("compare", `${DELIVER}\nXACKDEL orders billing KEEPREF IDS 1 1-0`);
  const url = await serve({ files: { "host.html": hostPage(body) } });
  const send = await startWebKit(t);
  const evaluate = (work) => send("/execute/sync", { script: `return (${work})()`, args: [] });
  await send("/window/rect", { width: 1400, height: 1150 });
  const look = async (name, owner) => {
    await eventually(async () => assert.ok((await evaluate(survey)).cells.includes(owner)));
    mkdirSync(join(ROOT, "test-results"), { recursive: true });
    writeFileSync(
      join(ROOT, `test-results/webkit-${name}.png`),
      await send("/screenshot"),
      "base64",
    );
    await eventually(async () => assert.deepEqual((await evaluate(survey)).faults, []));
  };

  await send("/url", { url: `${url}host.html` });
  await evaluate(async () => {
    document.body.style.width = "700px";
    await customElements.whenDefined("pel-scope");
    const [first, second] = document.querySelectorAll("pel-scope");
    await Promise.all([first.run("XCLAIM orders billing bob 0 1-0"), second.load()]);
  });
  await look("embeds", "bob");
  await send("/url", { url: await evaluate(() => document.querySelector("pel-scope").link()) });
  await look("page", "bob");
});
