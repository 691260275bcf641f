#!/usr/bin/env node
import { readdir, readFile } from "node:fs/promises";
import { type Subcommand, WrongCall } from "./command-line.js";

/** Each file in this folder is a subcommand. */
const FOLDER = new URL("commands/", import.meta.url);

const load = (name: string): Promise<Subcommand> => import(new URL(`${name}.js`, FOLDER).href);

async function usage(names: string[]): Promise<string> {
  const all = await Promise.all(["serve", ...names.filter((name) => name !== "serve")].map(load));
  const lines = [...all.map((command) => command.usage), "pelscope --help | --version"].join("\n");
  return `pelscope: a playground for Redis Streams\n\nUsage:\n${lines.replace(/^/gm, "  ")}`;
}

async function main(args: string[]): Promise<void> {
  const names = (await readdir(FOLDER)).flatMap((file) => /^(.+)\.js$/.exec(file)?.[1] ?? []);
  // What follows `--` belongs to another program.
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const isNamed = names.includes(args[0]);
  if (own.includes("--help") || own.includes("-h")) {
    console.log(isNamed ? (await load(args[0])).usage : await usage(names));
  } else if (own.includes("--version") || own.includes("-v")) {
    const manifest = await readFile(new URL("../../package.json", import.meta.url), "utf8");
    console.log(JSON.parse(manifest).version);
  } else {
    const command = await load(isNamed ? args[0] : "serve");
    try {
      await command.main(args.slice(isNamed ? 1 : 0));
    } catch (error) {
      if (!(error instanceof WrongCall)) throw error;
      throw new Error(
        `${error.message}\n\n${isNamed ? `Usage:\n${command.usage}` : await usage(names)}`,
      );
    }
  }
}

// A reader such as `head` may leave early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(`pelscope: ${error.message}`);
  process.exitCode = 2;
});
