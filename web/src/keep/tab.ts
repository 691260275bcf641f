// What this tab was showing, for when it is loaded again.
import type { Work } from "./work.js";

const KEY = "pelscope.tab";

export interface Source {
  /** A link's fragment, until the work is changed. */
  link?: string;
  /** Saved work. */
  id?: string;
  /** This tab made that work, and so may write to it. */
  own?: boolean;
}

/** What a page whose engine trapped leaves for the next. */
export interface Trap {
  /** The work, unless it is saved. */
  work?: Work | undefined;
  /** Opening the work is itself what traps. */
  atOpening?: boolean;
}

export function rememberSource(source: Source): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(source));
  } catch {
    // Where storage is blocked, the first save says so.
  }
}

/** A duplicated tab inherits session storage, so only a reload still owns its work. */
export function recallSource(): Source {
  const entries = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  // Some browsers hide the entry.
  const type = entries.at(0)?.type;
  try {
    const source: Source = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
    return type === "navigate" ? {} : { ...source, own: source.own && type === "reload" };
  } catch {
    return {};
  }
}

/** A trapped instance cannot be trusted or unloaded, so the whole page starts again. */
export function reloadAfter(trap: Trap): void {
  history.replaceState({ trap }, "");
  location.reload();
}

export function takeTrap(): Trap | undefined {
  const trap: Trap | undefined = history.state?.trap;
  if (trap) history.replaceState(null, "");
  return trap;
}
