import { createPlayground, type Lang, type Playground } from "pelscope";
import type { Example } from "./example.js";
import { isError } from "./plan.js";

/** What the light shell hands to the embed. */
export interface Context {
  host: HTMLElement & { script: string };
  lang: Lang;
  /** The address of pelscope.js, beside which the full playground lies. */
  ownUrl: URL;
  earlier?: { host: HTMLElement; example(): Example | undefined };
  announce(type: string, detail?: unknown): void;
  restart(): void;
}

export interface Start {
  /** The state before the script's first command. */
  base: Playground;
  /** What failed in the hidden set-up, where nobody would otherwise see it. */
  faults: string[];
}

/** Runs the hidden set-up on a playground that the result then holds. */
function setUp(base: Playground, setup: string | null): Start {
  try {
    const steps = base.runScript(setup ?? "");
    const faults = [
      ...steps.notices.filter(({ failed }) => failed).map(({ note }) => note.text),
      ...steps.filter(isError).map((s) => `${s.line}: ${s.text}`),
    ];
    return { base, faults };
  } catch (error) {
    base.free();
    throw error;
  }
}

/** Where an embed starts: at the end of an earlier one, or else on an empty server. */
export async function start({ host, lang, earlier }: Context): Promise<Start> {
  const now = host.getAttribute("now");
  const base =
    earlier?.example()?.ending() ??
    (await createPlayground({ lang, now: now === null ? undefined : Number(now) }));
  await base.setLang(lang);
  return setUp(base, host.getAttribute("setup"));
}
