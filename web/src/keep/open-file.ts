import { createPlayground, type Playground, type Steps } from "pelscope";
import { readText } from "./files.js";
import type { Keeper } from "./keeper.js";
import { messageOf } from "./page.js";
import { texts } from "./text/index.js";

const CAPTURE = /^\s*\{\s*"pelscope"\s*:\s*"capture"/;

/** Runs a script, a paste or a stored history from a fresh start. A bad file changes nothing. */
export async function openFile(keeper: Keeper, file: File): Promise<void> {
  const { session } = keeper.page;
  const text = texts.in(session.lang);
  let playground: Playground | undefined;
  let steps: Steps;
  try {
    const script = await readText(file, text);
    if (CAPTURE.test(script)) {
      const { openCapture } = await import("./dialogs/loading.js");
      return await openCapture(keeper, file.name, script);
    }
    playground = await createPlayground({ lang: session.lang });
    steps = playground.runScript(script);
    const failure = steps.notices.find(({ failed }) => failed);
    if (!steps.length) {
      throw new Error(failure ? text.file.line(failure.line, failure.note.text) : text.file.empty);
    }
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) return session.report(error);
    playground?.free();
    return keeper.page.say({ text: text.file.failed(file.name, messageOf(error)), warning: true });
  }
  const { client, notices } = steps;
  keeper.open({ playground, client }, file.name, {
    text: text.file.opened(file.name, steps.length),
  });
  session.notices = notices;
}
