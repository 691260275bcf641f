// The rules by which an example runs: where it starts, what counts as a fault, and what it compares.
import type { ServerName } from "../../wasm/types.js";
import { createPlayground } from "../create.js";
import type { Lang, Playground } from "../playground.js";
import type { Attribute, GetAttribute } from "./options.js";
import { type Place, Walk } from "./walk.js";

const CHOICES: Partial<Record<Attribute, string[]>> = {
  loading: ["lazy", "click"],
  panels: "scene console clock timeline stream pending consumers diagram life".split(" "),
  theme: ["light", "dark", "auto"],
};

/** A value that its attribute does not take. */
export interface BadValue {
  name: string;
  value: string;
  choices: string[];
}

export function badValues(get: GetAttribute): BadValue[] {
  return Object.entries(CHOICES).flatMap(([name, choices]) =>
    (get(name as Attribute) ?? "")
      .split(/[\s,]+/)
      .filter((value) => value && !choices.includes(value))
      .map((value) => ({ name, value, choices })),
  );
}

/** A line that could not be read, an error that is not written, or a reply that differs. */
export interface Fault extends Partial<Place> {
  line: number;
  /** The cause, or else the command and the reply that it gets. */
  text: string;
  /** For a reply that differs. */
  replies?: { command: string; written: string; actual: string };
}

/** Runs a whole script. */
export function runAndJudge(playground: Playground, walk: Walk): Fault[] {
  const notices = [...walk.notices];
  const faults: Fault[] = [];
  const waits: [number, Place][] = [];
  walk.places.forEach((place, index) => {
    const steps = walk.goTo(playground, index + 1);
    notices.push(...steps.notices);
    const step = steps[steps.length - 1];
    const { shown } = step;
    if (shown ? shown.agrees : !step.failed) {
      if (!shown && place.reply[1] > place.reply[0] && step.blocked) {
        waits.push([playground.position - 1, place]);
      }
      return;
    }
    const fault: Fault = { ...place, text: `${step.line}: ${step.text}` };
    if (shown) fault.replies = { command: step.line, written: shown.text, actual: step.text };
    faults.push(fault);
  });

  const unread = notices.filter(({ failed }) => failed);
  return [
    ...unread.map(({ line, note }) => ({ line, text: note.text })),
    ...faults,
    ...waits.flatMap(([index, place]) => judgeWait(playground, index, place)),
  ];
}

/** A read with a written reply may wait, if a later step gives it that reply. */
function judgeWait(playground: Playground, index: number, place: Place): Fault[] {
  const { shown, client, line } = playground.step(index);
  if (!shown) return [{ ...place, text: `${line}: (blocked)` }];
  if (shown.agrees) return [];
  let actual: string | undefined;
  for (let later = index + 1; actual === undefined; later++) {
    actual = playground.step(later).woken.find((woken) => woken.client === client)?.text;
  }
  return [
    {
      ...place,
      text: `${line}: ${actual}`,
      replies: { command: line, written: shown.text, actual },
    },
  ];
}

export interface Start {
  /** The state before the script's first command. */
  base: Playground;
  /** What went wrong in the hidden set-up. */
  faults: Fault[];
}

/** Runs the set-up on `earlier`, which the result then owns, or else on an empty server. */
export async function start(get: GetAttribute, lang: Lang, earlier?: Playground): Promise<Start> {
  const [now, server] = [get("now"), (get("server") ?? undefined) as ServerName | undefined];
  if (now !== null && !/^\d+$/.test(now)) {
    earlier?.free();
    throw new RangeError(`now must be a time in Unix ms, not "${now}".`);
  }
  const base =
    earlier ?? (await createPlayground({ lang, server, now: now ? Number(now) : undefined }));
  let setup: Walk | undefined;
  try {
    await base.setLang(lang);
    if (server) base.changeServer(server);
    setup = new Walk(get("setup") ?? "", base);
    return { base, faults: runAndJudge(base, setup) };
  } catch (error) {
    base.free();
    throw error;
  } finally {
    setup?.free();
  }
}
