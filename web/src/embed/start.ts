import type { Lang } from "pelscope";
import { type Start, start } from "pelscope/example/rules";
import type { Example } from "./example.js";

/** What the light shell hands to the embed. */
export interface Context {
  host: HTMLElement & { script: string; unknownOptions: string[] };
  lang: Lang;
  /** The address of pelscope.js, beside which the full playground lies. */
  ownUrl: URL;
  earlier?: { host: HTMLElement; example(): Example | undefined };
  announce(type: string, detail?: unknown): void;
  restart(): void;
}

/** Where an embed starts: at the end of an earlier one, or else on an empty server. */
export function startOf({ host, lang, earlier }: Context): Promise<Start> {
  return start((name) => host.getAttribute(name), lang, earlier?.example()?.walk.ending());
}
