import { readFile } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { createPlayground, type PlaygroundOptions, type Step } from "./index.js";

/** Prints what a script does. A line that could not be read fails the run; a Redis error does not. */
export async function run(file: string, options: PlaygroundOptions): Promise<void> {
  const script = file === "-" ? await text(process.stdin) : await readFile(file, "utf8");
  // A saved history carries its own start time.
  const stored = /^\uFEFF?:pelscope /.test(script);
  const playground = await createPlayground(stored ? { ...options, history: script } : options);
  if (!stored) {
    for (const { line, note, failed } of playground.runScript(script).notices) {
      console.error(`${file}:${line}: ${note.text}`);
      if (failed) process.exitCode = 1;
    }
  }
  for (let index = 0; index < playground.length; index++) {
    const [{ client }] = playground.view.log(index, 1);
    console.log(describe(playground.step(index), client === "main" ? null : client));
  }
}

function describe(step: Step, client: string | null): string {
  return [
    `${client ?? ""}> ${step.line}`,
    step.text,
    ...step.woken.map((woken) => `(${woken.client})\n${woken.text}`),
    ...step.explanation.map((sentence) => `# ${sentence}`),
  ]
    .filter(Boolean)
    .join("\n")
    .concat("\n");
}
