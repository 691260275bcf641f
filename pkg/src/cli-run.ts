import { readFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { createPlayground, type PlaygroundOptions } from "./index.js";

export async function run(file: string, options: PlaygroundOptions): Promise<void> {
  const script = file === "-" ? await text(process.stdin) : await readFile(file, "utf8");
  const playground = await createPlayground(options);
  for (const step of playground.runScript(script)) {
    console.log([`> ${step.line}`, step.text, ...step.explanation].join("\n"));
  }
}
