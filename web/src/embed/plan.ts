import type { Notice, Playground, Step } from "pelscope";

/** A comment, or a reply in a pasted transcript. Either may name a command. */
const NO_COMMAND = /(^|\s)#.*|^\s*([("]|\d+[)#] ).*/;

/** One step, in the form that replays it. */
export interface Command {
  line: string;
  /** Absent for a clock move. */
  client: string | null;
}

/** An author's script, taken apart so that a reader can run it a step at a time. */
export interface Plan {
  /** `row` is the script's line to mark for the command, counted from 0. */
  commands: (Command & { row: number })[];
  notices: Notice[];
}

export function isError({ text }: Step): boolean {
  return text.startsWith("(error)");
}

/** The steps that led from position `from` to where the playground stands. */
export function commandsSince(playground: Playground, from: number): Command[] {
  return playground.view.log(from, playground.position - from);
}

/** Tries the script on a fork, so that prompts, output and an author's IDs read as in any paste. */
export function plan(base: Playground, script: string): Plan {
  const trial = base.fork();
  try {
    const { notices } = trial.runScript(script);
    return { commands: locate(commandsSince(trial, base.position), script), notices };
  } finally {
    trial.free();
  }
}

/** Each command belongs to the next line with its name. One that the reader added has none. */
function locate(commands: Command[], script: string): Plan["commands"] {
  const rows = script.split("\n").map((text) => words(text.replace(NO_COMMAND, "")));
  let row = -1;
  return commands.map(({ line, client }) => {
    const [name] = words(line);
    let next = row + 1;
    while (next < rows.length && !rows[next].includes(name)) next++;
    if (next < rows.length) row = next;
    return { line, client, row: Math.max(row, 0) };
  });
}

function words(text: string): string[] {
  return text.toLowerCase().match(/:?\w+/g) ?? [];
}
