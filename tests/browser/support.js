// What every browser test shares: the built site on a local server, and pages that must behave.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { launch } from "./support-launch.js";

export const SITE = fileURLToPath(new URL("../../web/dist", import.meta.url));
export const WIDE = { width: 1440, height: 900 };
export const NARROW = { width: 390, height: 844 };

/** A subfolder, because the site must work from any. */
const FOLDER = "/some/folder/";
const RESULTS = fileURLToPath(new URL("../../test-results", import.meta.url));

const browsers = new Map();
const servers = [];
let site;

after(async () => {
  for (const browser of browsers.values()) await (await browser).close();
  for (const server of servers) server.close().closeAllConnections();
});

/**
 * Serves `root` under `folder` until the test file ends, and gives the folder's URL.
 * `files` adds texts by their path in the folder; `headers` go on every response.
 */
export async function serve({ root = SITE, folder = FOLDER, files = {}, headers = {} } = {}) {
  const types = { html: "text/html", js: "text/javascript", css: "text/css" };
  const fromDisk = sirv(root, { dev: true });
  const server = createServer((request, response) => {
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    if (request.url === "/favicon.ico") return response.writeHead(204).end();
    if (!request.url.startsWith(folder)) return response.writeHead(404).end();
    request.url = request.url.slice(folder.length - 1);
    const name = request.url.slice(1).split("?")[0];
    if (!(name in files)) return fromDisk(request, response);
    response.setHeader("content-type", `${types[name.split(".").pop()]}; charset=utf-8`);
    response.end(files[name]);
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}${folder}`;
}

/** The URL of the folder that holds web/dist. */
export function siteUrl() {
  site ??= serve();
  return site;
}

/**
 * Opens `path` of the site, or a whole URL, in a fresh profile that closes when test `t` ends.
 * The test fails on an uncaught error, a console error or a request that leaves the folder, in
 * any page of that profile.
 *
 * Options: `browser` ("chromium" or "firefox"); `before(page)`, awaited before loading; `expected`,
 * a pattern for errors that the test provokes; `allow`, further URL prefixes that may be asked
 * for. The rest (viewport, locale, colorScheme, permissions...) go to Playwright's `newContext`.
 */
export async function open(t, path = "", options = {}) {
  const { browser = "chromium", before, expected, allow = [], ...settings } = options;
  if (!browsers.has(browser)) browsers.set(browser, launch(browser));
  const context = await (await browsers.get(browser)).newContext({
    viewport: WIDE,
    locale: "en-US",
    ...settings,
  });
  context.setDefaultTimeout(30_000);

  const url = new URL(path, await siteUrl());
  const allowed = [await siteUrl(), new URL(".", url).href, "data:", "blob:", ...allow];
  const faults = [];
  context.on("weberror", (error) =>
    faults.push(`uncaught: ${error.error().stack || error.error()}`),
  );
  context.on("console", (message) => {
    if (message.type() === "error") faults.push(`console: ${message.text()}`);
  });
  context.on("request", (request) => {
    const inside = allowed.some((prefix) => request.url().startsWith(prefix));
    if (!inside && !request.url().endsWith("/favicon.ico")) faults.push(`left: ${request.url()}`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(
      faults.filter((fault) => !expected?.test(fault)),
      [],
    );
  });

  const page = await context.newPage();
  await before?.(page);
  await page.goto(url.href);
  return page;
}

/** Types a line into the console in `scope` (a page or a locator), and runs it. */
export async function command(scope, line) {
  const input = scope.getByLabel("Command", { exact: true }).filter({ visible: true }).first();
  await input.fill(line);
  await input.press("Enter");
}

/** Repeats `check` until it stops throwing, for what the page does a moment later. */
export async function eventually(check) {
  for (let tries = 1; ; tries++) {
    try {
      return await check();
    } catch (error) {
      if (tries === 200) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

/** Fails on any violation that axe finds in the page, or in the elements that `selector` names. */
export async function checkAccessibility(page, selector = "html") {
  await page.evaluate(readFileSync(createRequire(import.meta.url).resolve("axe-core"), "utf8"));
  const { violations } = await page.evaluate((scope) => window.axe.run(scope), selector);
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
  );
  assert.deepEqual(found, []);
}

/** Saves test-results/NAME.png of a whole page or of a locator, and gives its path. */
export async function screenshot(target, name, options = {}) {
  const path = `${RESULTS}/${name}.png`;
  await target.screenshot({ path, fullPage: true, animations: "disabled", ...options });
  return path;
}

/** The tab changes a moment after the click; until then, `command` would type into the old one. */
export async function goToTab(page, name) {
  const link = page.getByRole("link", { name, exact: true });
  await link.click();
  await link.and(page.locator("[aria-current=page]")).waitFor();
}
