import { parseArgs } from "node:util";
import { only, readInput, wholeNumber } from "../command-line.js";
import { diagnose, type Finding } from "../diagnose.js";
import { createPlayground, type Lang, type ServerName } from "../index.js";
import { loadStream } from "../rebuild.js";

export const usage = `pelscope diagnose FILE  Say what is wrong with a captured or pasted stream; - reads standard input
    --json              Print the findings, with their fixes, as JSON
    --idle MS           After how long a consumer counts as silent (300000)
    --key KEY           The stream's key, if the file does not name it
    --server NAME       The server to answer as, in place of the one that the file shows
    --lang en|zh-CN     The language of findings`;

/** A longer fix is left to --json. */
const FIX_CHARACTERS = 2000;

const TEXT = {
  en: {
    healthy: "No problem was found.",
    long: (lines: number) => `The fix has ${lines} lines. --json prints them.`,
    unknown: "Not known:",
  },
  "zh-CN": {
    healthy: "没有发现问题。",
    long: (lines: number) => `修复共有 ${lines} 行，可用 --json 输出。`,
    unknown: "未知的部分：",
  },
};

export async function main(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { json: { type: "boolean" }, idle: text, key: text, server: text, lang: text },
  });
  const lang = (values.lang ?? "en") as Lang;
  if (!Object.hasOwn(TEXT, lang)) throw new Error(`--lang must be en or zh-CN, not "${lang}".`);
  const idle = wholeNumber("idle", values.idle);
  const options = { key: values.key, server: values.server as ServerName | undefined, lang };
  const { history, notes } = await loadStream(await readInput(only("FILE", positionals)), options);
  console.error(notes.slice(0, 2).join(" "));
  const diagnosis = await diagnose(await createPlayground({ history }), { idle, lang });
  const { findings, unknown } = diagnosis;
  if (findings.length) process.exitCode = 1;
  if (values.json) return console.log(JSON.stringify(diagnosis, null, 2));

  const parts = findings.map((finding) => describe(finding, lang));
  if (!findings.length) parts.push(TEXT[lang].healthy);
  if (unknown.length) parts.push([TEXT[lang].unknown, ...unknown].join("\n  "));
  console.log(parts.join("\n\n"));
}

function describe({ text, threshold, prevention, remedy, fix }: Finding, lang: Lang): string {
  const lines = fix.join().length > FIX_CHARACTERS ? [TEXT[lang].long(fix.length)] : fix;
  return [text, threshold, prevention, remedy, ...lines.map((line) => `  ${line}`)].join("\n  ");
}
