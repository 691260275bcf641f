// What the page opens on: a link, this tab's work, or else the latest saved work.
import { createPlayground, type Lang, type Playground } from "pelscope";
import { isRoute, type Message, type Opening } from "../app/page.js";
import { Comparison } from "../compare/comparison.js";
import { readLink } from "./link.js";
import { Slot } from "./slot.js";
import { workOf } from "./snapshot.js";
import { listSaved, readSaved } from "./store.js";
import { recallSource, reloadAfter, rememberSource, takeTrap } from "./tab.js";
import { type Text, texts } from "./text/index.js";
import { checkWork, Unreadable, type Work } from "./work.js";

export type Restored = Opening & { playground: Playground };

/** What `opening` leaves for the keeper, which starts once the page is drawn. */
export const start: {
  /** This tab's own saved work, if that is what was opened. */
  slot?: Slot;
  fromLink?: boolean;
  /** The page is on the example because opening its work trapped. */
  gaveUp?: boolean;
} = {};

export async function restore(work: Work, lang: Lang): Promise<Restored> {
  const playground = await createPlayground({ history: work.history, lang });
  try {
    playground.seek(work.position);
    return {
      playground,
      comparison: work.comparison && (await Comparison.restore(work.comparison, lang)),
    };
  } catch (error) {
    playground.free();
    throw error;
  }
}

export async function restoreLink(fragment: string, lang: Lang): Promise<Restored> {
  const work = await readLink(fragment);
  const showComparison = work.comparison !== undefined && work.showComparison !== false;
  return { ...(await restore(work, lang)), showComparison };
}

/** Why a link or saved work did not open. */
export function refusal(text: Text["link"], error: unknown): Message {
  const cause = error instanceof Unreadable ? text[error.fault] : text.failed(messageOf(error));
  return { text: cause, warning: true };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function forgetLink(): void {
  if (!isRoute(location.hash)) history.replaceState(null, "", location.href.split("#")[0]);
}

export async function opening(lang: Lang): Promise<Opening> {
  const text = texts.in(lang);
  const trap = takeTrap();
  if (trap?.atOpening) {
    start.gaveUp = true;
    forgetLink();
    rememberSource({});
    return { message: { text: text.trap.atOpening, warning: true } };
  }
  try {
    const opened = trap?.work ? await restore(trap.work, lang) : await openUsual(lang);
    return trap ? { ...opened, message: { text: text.trap.restored, warning: true } } : opened;
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) reloadAfter({ atOpening: true });
    throw error;
  }
}

async function openUsual(lang: Lang): Promise<Opening> {
  const text = texts.in(lang);
  const source = recallSource();
  const link = isRoute(location.hash) ? source.link : location.hash.slice(1);
  let message: Message | undefined;
  const refuse = (about: Text["link"], error: unknown): void => {
    if (error instanceof WebAssembly.RuntimeError) throw error;
    message ??= refusal(about, error);
  };

  if (link !== undefined) {
    try {
      const opened = await restoreLink(link, lang);
      rememberSource({ link });
      start.fromLink = true;
      // On a reload, the address already names the tab.
      return isRoute(location.hash) ? { ...opened, showComparison: false } : opened;
    } catch (error) {
      refuse(text.link, error);
    }
  }
  rememberSource({});
  try {
    const saved = await listSaved().catch(() => {
      message ??= { text: text.storage.blocked, warning: true };
      return [];
    });
    const { id } = saved.find(({ id }) => id === source.id) ?? saved[0] ?? {};
    if (id === undefined) return { message };
    const snapshot = await readSaved(id);
    const opened = await restore(checkWork(workOf(snapshot)), lang);
    const own = source.own && id === source.id;
    if (own) start.slot = new Slot(id, snapshot);
    rememberSource({ id, own });
    return { ...opened, message };
  } catch (error) {
    refuse(text.saved, error);
    return { message };
  }
}
