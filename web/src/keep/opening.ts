// Opening work from its source, and choosing what the page opens on.
import { createPlayground, type Lang } from "pelscope";
import { readLink } from "pelscope/link";
import { Playground } from "pelscope/playground";
import { FORMAT, Unreadable } from "pelscope/work";
import { restore, restoreLink } from "./contents.js";
import { type Contents, isRoute, type Message, messageOf } from "./page.js";
import { Piece } from "./piece.js";
import { listSaved, readSaved, type Stored } from "./store.js";
import { recallSource, reloadAfter, type Source, sourceInAddress, takeTrap } from "./tab.js";
import { texts } from "./text/index.js";

/** Runs the page's example on an empty playground. */
export type Example = (playground: Playground) => void;

export interface Opened {
  contents: Contents;
  piece: Piece;
  source: Source;
  message?: Message | undefined;
  /** The page is on the example because opening its work trapped. */
  gaveUp?: boolean;
}

/** `unsaved` is the piece itself, if this tab still has to save some of it. */
export async function openStored(stored: Stored, lang: Lang, unsaved?: Piece): Promise<Opened> {
  const { saved, parts } = stored;
  const contents = await restore(parts, saved, lang);
  if (saved.format === FORMAT) Playground.engineOf(contents.playground).assumeSaved();
  return { contents, piece: unsaved ?? Piece.from(stored), source: { id: saved.id } };
}

export async function openSource(source: Source, lang: Lang, example: Example): Promise<Opened> {
  if ("id" in source) return openStored(await readSaved(source.id), lang);
  if ("link" in source) {
    return {
      contents: await restoreLink(await readLink(source.link), lang),
      piece: new Piece(),
      source,
    };
  }
  const playground = await createPlayground({ lang, server: source.server });
  if (source.start === "example") example(playground);
  return { contents: { playground }, piece: new Piece(), source };
}

/** Why work did not open. It throws a trap again, since no message is enough for that. */
export function refusal(source: Source, error: unknown, lang: Lang): Message {
  if (error instanceof WebAssembly.RuntimeError) throw error;
  const text = texts.in(lang)["id" in source ? "saved" : "link"];
  const cause = error instanceof Unreadable ? text[error.fault] : text.failed(messageOf(error));
  return { text: cause, warning: true };
}

/** What the page opens on: this tab's work, the address's, the latest saved, or the example. */
export async function opening(lang: Lang, example: Example): Promise<Opened> {
  const text = texts.in(lang).trap;
  const trap = takeTrap();
  if (trap?.atOpening) {
    const opened = await openSource({ start: "example" }, lang, example);
    return { ...opened, gaveUp: true, message: { text: text.atOpening, warning: true } };
  }
  try {
    const opened = trap?.work
      ? await openHandedOver(trap.work, lang)
      : await openUsual(lang, example);
    return trap ? { ...opened, message: { text: text.restored, warning: true } } : opened;
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) reloadAfter({ atOpening: true });
    throw error;
  }
}

/** Storage has some of it at most, so it is saved as a new piece. */
async function openHandedOver({ saved, parts }: Stored, lang: Lang): Promise<Opened> {
  const piece = Object.assign(new Piece(), { name: saved.name, isKept: true, hasNews: true });
  return { contents: await restore(parts, saved, lang), piece, source: { id: piece.id } };
}

async function openUsual(lang: Lang, example: Example): Promise<Opened> {
  let message: Message | undefined;
  const attempt = async (source: Source | undefined): Promise<Opened | undefined> => {
    try {
      return source && (await openSource(source, lang, example));
    } catch (error) {
      const refused = refusal(source as Source, error, lang);
      message ??= refused;
      return undefined;
    }
  };
  const wanted = recallSource() ?? sourceInAddress();
  const opened = await attempt(wanted);
  // On a reload, the address already names the tab.
  if (opened && isRoute(location.hash)) opened.contents.showComparison = undefined;
  if (opened) return opened;

  const [latest] = await listSaved().catch(() => {
    message = { text: texts.in(lang).storage.blocked, warning: true };
    return [];
  });
  const other =
    (await attempt(latest && { id: latest.id })) ??
    (await openSource({ start: "example" }, lang, example));
  return { ...other, message };
}
