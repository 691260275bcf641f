import type { Diagnosis, Finding, RepairVerdict } from "../wasm/types.js";
import { createOn } from "./create.js";
import { loadTools } from "./load-tools.js";
import { type Lang, Playground, wholeNumber } from "./playground.js";
import { type LoadOptions, loadStream } from "./rebuild.js";

export type { Diagnosis, Finding };

export interface DiagnoseOptions extends LoadOptions {
  /** A consumer is silent when it has not read or claimed for this many ms. The default is 300000. */
  idle?: number | undefined;
}

export interface Repair extends Omit<RepairVerdict, "commands"> {
  /** The lines for redis-cli. There are none if the repair is refused. */
  commands: string[];
}

/** What is wrong with the streams of a playground, or with the one in text that `loadStream` reads. */
export async function diagnose(
  source: Playground | string,
  options: DiagnoseOptions = {},
): Promise<Diagnosis> {
  if (typeof source !== "string") {
    const idle = options.idle === undefined ? undefined : wholeNumber("idle", options.idle);
    return Playground.engineOf(source).diagnose(idle, true, options.lang ?? "en");
  }
  const { history } = await loadStream(source, options);
  const playground = await createOn(loadTools, { history });
  try {
    return await diagnose(playground, options);
  } finally {
    playground.free();
  }
}

/** The commands since a stream was loaded that changed something, with a verdict on them. */
export async function repair(
  playground: Playground,
  options: { lang?: Lang | undefined } = {},
): Promise<Repair> {
  const log = Playground.engineOf(playground).repairLog();
  try {
    const verdict = log.follow(Playground.engineOf(playground), options.lang ?? "en");
    if (!verdict) throw new Error("A repair needs a history that begins with a loaded stream.");
    return { ...verdict, commands: log.lines() };
  } finally {
    log.free();
  }
}
