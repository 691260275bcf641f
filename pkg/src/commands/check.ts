import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import writeFileAtomic from "write-file-atomic";
import { findExamples } from "../check/find.js";
import { judge } from "../check/judge.js";
import { update } from "../check/update.js";
import { WrongCall } from "../command-line.js";
import { createPlayground, type ServerName } from "../index.js";

export const usage = `pelscope check FILE…    Check the examples in Markdown and HTML files, or folders of them
    --update            Rewrite the written replies that differ
    --server NAME       The server for examples that name none (redis-8.8)
    --fences NAMES      The languages of the code blocks to check (redis)`;

const PAGE = /\.(md|mdx|markdown|html?)$/i;
const HTML = /\.html?$/i;
/** A new reply may change the ones after it, through an ID or a clock move that it no longer shows. */
const MOST_UPDATES = 5;

async function pagesIn(path: string): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const entries = await readdir(path, { withFileTypes: true });
  const isWanted = (entry: (typeof entries)[number]) =>
    entry.isDirectory() ? !/^(\.|node_modules$)/.test(entry.name) : PAGE.test(entry.name);
  const names = entries.filter(isWanted).map(({ name }) => join(path, name));
  return (await Promise.all(names.sort().map(pagesIn))).flat();
}

async function readText(file: string): Promise<string> {
  const bytes = await readFile(file);
  try {
    if (bytes.includes(0)) throw new TypeError();
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new Error(`${file} is not UTF-8 text.`);
  }
}

export async function main(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      update: { type: "boolean" },
      server: { type: "string" },
      fences: { type: "string", default: "redis" },
    },
  });
  if (!positionals.length) throw new WrongCall("Give a FILE or a folder.");
  // An unknown server is a wrong call, and no fault of the examples.
  (await createPlayground({ server: values.server as ServerName | undefined })).free();
  const files = new Set((await Promise.all(positionals.map(pagesIn))).flat());
  const total = { examples: 0, faults: 0 };
  for (const file of files) {
    const check = async (text: string) => {
      const clean = text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
      const examples = findExamples(clean, !HTML.test(file), values.fences.split(","));
      return { text, count: examples.length, findings: await judge(examples, values.server) };
    };
    const original = await readText(file);
    let result = await check(original);
    for (let round = 0; values.update && round < MOST_UPDATES; round++) {
      const updated = update(result.text, result.findings);
      if (updated === result.text) break;
      result = await check(updated);
    }
    if (result.text !== original) {
      await writeFileAtomic(await realpath(file), result.text);
      console.error(`Updated ${file}.`);
    }
    for (const { line, message } of result.findings) console.log(`${file}:${line}: ${message}`);
    total.examples += result.count;
    total.faults += result.findings.length;
  }
  const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const scope = `${counted(total.examples, "example")} in ${counted(files.size, "file")}`;
  console.error(`Checked ${scope}: ${counted(total.faults, "fault")}.`);
  if (total.faults) process.exitCode = 1;
}
