// Runs the examples of one file as their embeds would, and says what is wrong with them.
import { ATTRIBUTES, continued, type GetAttribute, isKnown } from "../example/options.js";
import { badValues, type Fault, runAndJudge, start } from "../example/rules.js";
import { compared } from "../example/variants.js";
import { Walk } from "../example/walk.js";
import { lessons } from "../lessons.js";
import { Playground } from "../playground.js";
import type { Example, Source } from "./find.js";

/** What HTML and site frameworks allow on any element. */
const GENERAL_ATTRIBUTE =
  /^(class|style|title|hidden|slot|dir|role|tabindex)$|^(data|aria|v)-|^(on|[:@])/;

/** A fault, with the line of the file that it is on. */
export interface Finding {
  line: number;
  message: string;
  /** How to mend a written reply that differs. Its lines are counted in `source`. */
  update?: { source: Source; reply: [number, number]; actual: string };
}

const indent = (text: string): string => text.replace(/^/gm, "    ");

function locate(source: Source, { line, text, reply, replies }: Fault): Finding {
  const finding = { line: source.line + line - 1, message: text };
  if (!replies || !reply) return finding;
  const { command, written, actual } = replies;
  return {
    ...finding,
    message: `${command}: the reply differs.\n  Written:\n${indent(written)}\n  Actual:\n${indent(actual)}`,
    update: { source, reply, actual },
  };
}

function attributeFindings(example: Example, get: GetAttribute): Finding[] {
  const at = (name: string, message: string): Finding => ({
    line: example.attributeLines.get(name) ?? example.line,
    message,
  });
  const unknown = [...example.attributes.keys()].filter(
    (name) => !isKnown(name) && !(example.isElement && GENERAL_ATTRIBUTE.test(name)),
  );
  const [lesson, ids] = [get("lesson"), lessons.map(({ id }) => id)];
  const lang = get("lang");
  const bad = [
    ...badValues(get),
    ...(lesson === null || ids.includes(lesson)
      ? []
      : [{ name: "lesson", value: lesson, choices: ids }]),
    ...(!lang || /^(en|zh)\b/i.test(lang)
      ? []
      : [{ name: "lang", value: lang, choices: ["en", "zh-CN"] }]),
  ];
  return [
    ...unknown.map((name) =>
      at(name, `There is no attribute "${name}". Use ${ATTRIBUTES.join(", ")} or id.`),
    ),
    ...bad.map(({ name, value, choices }) =>
      at(name, `${name} cannot be "${value}". Use ${choices.join(", ")}.`),
    ),
  ];
}

/** An error in one of the author's own variants is a fault, as in the script. */
function comparisonFaults(playground: Playground, floor: number, given: string): string[] {
  const wanted = compared(playground, floor, given);
  if (!wanted) return ["The last command has no modes to compare."];
  if (!given.trim()) return [];
  const columns = Playground.engineOf(playground).compare(wanted.client);
  try {
    for (const { label, script, server } of wanted.variants) columns.offer(label, script, server);
    columns.setVariants();
  } finally {
    columns.free();
  }
  // A variant on another server is there to show the difference, which may be an error.
  return wanted.variants.flatMap(({ script, server }) => {
    const fork = playground.fork();
    const walk = new Walk(server ? "" : script, fork);
    const faults = runAndJudge(fork, walk);
    walk.free();
    fork.free();
    return faults.map(({ text }) => `In a variant: ${text}`);
  });
}

/** `server` is for the examples that name none and continue none. */
export async function judge(examples: Example[], server: string | undefined): Promise<Finding[]> {
  const findings: Finding[] = [];
  const endings: { id: string; playground?: Playground; isLesson: boolean }[] = [];
  for (const example of examples) {
    const { attributes, script, setup, id, line } = example;
    const usual = attributes.has("continues") ? undefined : server;
    const get: GetAttribute = (name) =>
      attributes.get(name) ?? (name === "server" ? usual : null) ?? null;
    const ending: (typeof endings)[number] = { id, isLesson: get("lesson") !== null };
    findings.push(...attributeFindings(example, get));
    try {
      const named = get("continues");
      const earlier = named === null ? undefined : continued(endings, named);
      if (earlier?.isLesson) throw new Error("An example cannot continue a lesson.");
      // If the earlier one could not start, that has been reported.
      if (ending.isLesson || (earlier && !earlier.playground)) continue;
      const { base, faults } = await start(get, "en", earlier?.playground?.fork());
      ending.playground = base;
      findings.push(...faults.map((fault) => locate(setup, fault)));
      const [floor, walk, compare] = [base.position, new Walk(script.text, base), get("compare")];
      findings.push(...runAndJudge(base, walk).map((fault) => locate(script, fault)));
      walk.free();
      const compareLine = example.attributeLines.get("compare") ?? line;
      const messages = compare === null ? [] : comparisonFaults(base, floor, compare);
      findings.push(...messages.map((message) => ({ line: compareLine, message })));
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      findings.push({ line, message: (error as Error).message });
    } finally {
      endings.push(ending);
    }
  }
  for (const { playground } of endings) playground?.free();
  return findings.sort((a, b) => a.line - b.line);
}
