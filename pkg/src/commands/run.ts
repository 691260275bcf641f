import { parseArgs } from "node:util";
import { only, readInput, wholeNumber } from "../command-line.js";
import { createPlayground, type Lang, type ServerName, type Step } from "../index.js";

export const usage = `pelscope run FILE       Print a script's replies and explanations; - reads standard input
    --server NAME       The server to answer as (redis-8.8)
    --lang en|zh-CN     The language of explanations
    --now MS            The clock at the start, in Unix ms (1710000000000)`;

/** Prints what a script does. A line that could not be read fails the run; a Redis error does not. */
export async function main(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { server: { type: "string" }, lang: { type: "string" }, now: { type: "string" } },
  });
  const file = only("FILE", positionals);
  const server = values.server as ServerName | undefined;
  const options = { server, lang: values.lang as Lang, now: wholeNumber("now", values.now) };
  const script = await readInput(file);
  // A saved history carries its own start time.
  const stored = /^\uFEFF?:pelscope /.test(script);
  const playground = await createPlayground(stored ? { ...options, history: script } : options);
  if (stored && server) playground.changeServer(server);
  if (!stored) {
    for (const { line, note, failed } of playground.runScript(script).notices) {
      console.error(`${file}:${line}: ${note.text}`);
      if (failed) process.exitCode = 1;
    }
  }
  for (let index = 0; index < playground.length; index++) {
    console.log(describe(playground.step(index)));
  }
}

function describe(step: Step): string {
  return [
    `${step.client === "main" ? "" : (step.client ?? "")}> ${step.line}`,
    step.text,
    ...step.woken.map((woken) => `(${woken.client})\n${woken.text}`),
    ...step.explanation.map((sentence) => `# ${sentence}`),
  ]
    .filter(Boolean)
    .join("\n")
    .concat("\n");
}
