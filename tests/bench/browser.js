// The built page and an embed in headless Chromium: download, cold load and main-thread work.
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { gzipSync } from "node:zlib";
import { launch } from "../browser/support-launch.js";
import { defineUser } from "./in-page.js";
import {
  allPending,
  median,
  millisecondsAwaiting,
  percentile,
  seeded,
  table,
  times,
} from "./measure.js";

const SITE = new URL("../../web/dist/", import.meta.url);
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const HOST = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>
<link rel="icon" href="data:,"><script type="module" src="pelscope.js"></script>
<main style="max-width:760px"><pel-scope autorun><pre>
XADD orders 1-0 item mug
XGROUP CREATE orders billing 0
XREADGROUP GROUP billing alice STREAMS orders >
</pre></pel-scope></main>`;
const PAGES = { Page: "index.html", Embed: "host.html" };
const ACTIONS = {
  command: "Command",
  scroll: "Scroll",
  undo: "Undo",
  compare: "Fork into three columns",
};
const SLOW_LINK = { offline: false, latency: 40, downloadThroughput: 1.25e6, uploadThroughput: -1 };
const SIZES = [100, 100_000];
const LOADS = 5;
const SAMPLES = 40;

/** Serves the site gzipped, as a static host does, and notes what was sent. */
async function serve() {
  const names = readdirSync(SITE, { recursive: true }).filter((name) => extname(name) in TYPES);
  const files = new Map(names.map((name) => [name, readFileSync(new URL(name, SITE))]));
  files.set("host.html", HOST);
  for (const [name, bytes] of files) files.set(name, gzipSync(bytes, { level: 9 }));
  const sent = new Map();
  const server = createServer(({ url }, response) => {
    const name = url.slice(1);
    if (!files.has(name)) return response.writeHead(404).end();
    if (name !== "host.html") sent.set(name, files.get(name).length);
    response.writeHead(200, { "content-type": TYPES[extname(name)], "content-encoding": "gzip" });
    response.end(files.get(name));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { server, sent, url: `http://127.0.0.1:${server.address().port}/` };
}

/** Does `work` in a fresh profile, with an empty cache. */
async function inNewPage(chromium, work) {
  const page = await chromium.newPage({ viewport: { width: 1440, height: 900 }, locale: "en-US" });
  await page.addInitScript(defineUser);
  const result = await work(page, await page.context().newCDPSession(page));
  await page.close();
  return result;
}

async function coldLoad(page, devtools, url) {
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", SLOW_LINK);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 4 });
  await page.addInitScript(() => {
    window.answered = window.user.command("XACK orders billing 1-0").then(() => performance.now());
  });
  await page.goto(url, { waitUntil: "commit" });
  return page.evaluate(() => window.answered);
}

async function loading(chromium, { url, sent }) {
  const rows = [];
  for (const [name, path] of Object.entries(PAGES)) {
    const loads = [];
    sent.clear();
    while (loads.length < LOADS) {
      loads.push(await inNewPage(chromium, (...tools) => coldLoad(...tools, url + path)));
    }
    const kB = (ending) =>
      [...sent].reduce((sum, [file, bytes]) => sum + (file.endsWith(ending) ? bytes : 0), 0) / 1000;
    const share = `${Math.round((100 * kB(".wasm")) / kB(""))}%`;
    rows.push([name, median(loads), kB(""), kB(".wasm"), share]);
  }
  table(
    "Cold load to the first reply (10 Mbit/s, 40 ms round trip, CPU slowed 4 times)",
    ["What", "Median ms (target 1,000)", "kB gzipped (embed's target 140)", "Wasm kB", "Share"],
    rows,
  );
}

/** The main thread's CPU time for each action, from its event until it has been painted. */
async function actions(chromium, page, url, size) {
  const act = (...call) => page.evaluate(([name, given]) => window.user[name](given), call);
  const timed = (...call) => page.evaluate((given) => window.user.timed(...given), call);
  const random = seeded();
  const id = () => `${random(size) + 1}-0`;
  const lines = [
    () => `XNACK orders billing FAIL IDS 1 ${id()}`,
    () => `XCLAIM orders billing bob 0 ${id()}`,
    () => `XACKDEL orders billing ACKED IDS 1 ${id()}`,
    () => `XPENDING orders billing ${id()} + 10`,
  ];

  await page.goto(url);
  await act("command", ["FLUSHALL", ...allPending(size)].join("\n"));
  await chromium.startTracing(page, { categories: ["blink.user_timing"] });
  for (let n = 0; n < SAMPLES; n++) await timed("command", lines[n % lines.length]());
  for (let n = 0; n < SAMPLES; n++) await timed("undo");
  for (let n = 0; n < SAMPLES; n++) await timed("scroll", ((n + 1) * 0.37) % 1);
  for (let n = 0; n < SAMPLES; n++) {
    await act("command", lines[0]());
    await timed("compare");
    await act("closeComparison");
  }
  const { traceEvents } = JSON.parse(await chromium.stopTracing());
  const costs = (action) => {
    // `tts` is the thread's own clock in microseconds, which other programs do not move.
    const marks = traceEvents.filter(({ name }) => name === action).map(({ tts }) => tts / 1000);
    marks.sort((a, b) => a - b);
    return times(SAMPLES, (n) => marks[2 * n + 1] - marks[2 * n]);
  };
  const share = url.endsWith(PAGES.Page) && (await millisecondsAwaiting(() => act("share")));
  return { costs, share };
}

/** The wall time of a small command, to its paint, in a page that holds 20 MB of history. */
async function afterLargeValues(page, url) {
  const command = (line) => page.evaluate((given) => window.user.command(given), line);
  await page.goto(url);
  await command([...times(200, () => `XADD big * body ${"x".repeat(100_000)}`), "PING"].join("\n"));
  const timed = [];
  for (let n = 0; n < SAMPLES; n++)
    timed.push(await millisecondsAwaiting(() => command(`ECHO ${n}`)));
  table(
    "After 200 values of 100 kB",
    ["In the page", "Median ms, with the wait for a frame"],
    [["A command", median(timed)]],
  );
}

async function working(chromium, { url }) {
  const rows = [];
  const shares = [];
  for (const [name, path] of Object.entries(PAGES)) {
    const runs = [];
    for (const size of SIZES) {
      runs.push(await inNewPage(chromium, (page) => actions(chromium, page, url + path, size)));
    }
    const [small, large] = runs;
    for (const [action, title] of Object.entries(ACTIONS)) {
      const costs = large.costs(action);
      rows.push([name, title, median(small.costs(action)), median(costs), percentile(costs, 0.95)]);
    }
    if (large.share) shares.push(["From the click to the link", small.share, large.share]);
  }
  table(
    "Main-thread work in ms, by pending entries",
    ["Where", "Action", "Median at 100", "Median at 100,000", "95th percentile (target 16)"],
    rows,
  );
  table("Sharing, by pending entries", ["In the page", "ms at 100", "ms at 100,000"], shares);
}

export async function browser() {
  const [site, chromium] = await Promise.all([serve(), launch()]);
  try {
    await loading(chromium, site);
    await working(chromium, site);
    await inNewPage(chromium, (page) => afterLargeValues(page, site.url + PAGES.Page));
  } finally {
    await chromium.close();
    site.server.close();
  }
}
