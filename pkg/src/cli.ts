#!/usr/bin/env node
import { readFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { run } from "./cli-run.js";
import { copy, serve } from "./cli-site.js";
import type { Lang } from "./index.js";

const USAGE = `pelscope: a playground for Redis Streams

Usage:
  pelscope [--port N]     Serve the playground on 127.0.0.1 (port 4880, or a free one)
  pelscope run FILE       Print a script's replies and explanations; - reads standard input
      --lang en|zh-CN     The language of explanations
      --now MS            The clock at the start, in Unix ms (1710000000000)
  pelscope copy FOLDER    Copy the site, with pelscope.js for embeds, into a folder
  pelscope --help | --version`;

function wholeNumber(name: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text)) return Number(text);
  throw new Error(`--${name} must be a whole number, not "${text}".`);
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      port: { type: "string" },
      lang: { type: "string" },
      now: { type: "string" },
      help: { type: "boolean", short: "h" },
      version: { type: "boolean", short: "v" },
    },
  });
  const [command, path, ...extra] = positionals;
  if (values.help) {
    console.log(USAGE);
  } else if (values.version) {
    const manifest = await readFile(new URL("../../package.json", import.meta.url), "utf8");
    console.log(JSON.parse(manifest).version);
  } else if (command === undefined) {
    await serve(wholeNumber("port", values.port));
  } else if (command === "run" && path && !extra.length) {
    await run(path, { lang: values.lang as Lang, now: wholeNumber("now", values.now) });
  } else if (command === "copy" && path && !extra.length) {
    await copy(path);
  } else {
    console.error(USAGE);
    process.exitCode = 2;
  }
}

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

main().catch((error: Error) => {
  console.error(`pelscope: ${error.message}`);
  process.exitCode = 1;
});
