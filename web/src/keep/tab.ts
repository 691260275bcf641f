// What this tab shows, for when it is loaded again or the user presses Back.
import type { ServerName } from "pelscope";
import { isRoute } from "./page.js";
import type { Stored } from "./store.js";

const KEY = "pelscope.visit.";

/** Where the work on screen comes from. */
export type Source =
  | { id: string }
  /** A link's fragment, until the work is changed. */
  | { link: string }
  /** New work that has not been changed. */
  | { start: "example" | "empty"; server?: ServerName | undefined };

/** What a page whose engine trapped leaves for the next. */
export interface Trap {
  /** The work, unless it is saved. */
  work?: Stored | undefined;
  /** Opening the work is itself what traps. */
  atOpening?: boolean;
}

/**
 * Each link that the tab follows begins a visit, and each entry of the browser's history is marked
 * with its visit. So Back from a link finds the work that was on screen before it.
 */
let visit: string = history.state?.visit ?? newVisit();
const sources = new Map<string, Source>();

function newVisit(): string {
  return String(Math.random());
}

function markEntry(url?: URL): void {
  history.replaceState({ ...history.state, visit }, "", url);
}

export function rememberSource(source: Source): void {
  sources.set(visit, source);
  const url = new URL(location.href);
  url.searchParams.delete("server");
  if (!("link" in source) && !isRoute(url.hash)) url.hash = "";
  markEntry(url);
  try {
    sessionStorage.setItem(KEY + visit, JSON.stringify(source));
  } catch {
    // Where storage is blocked, the first save says so.
  }
}

/** The source of this visit, if it has one yet. */
export function recallSource(): Source | undefined {
  try {
    return (
      sources.get(visit) ?? JSON.parse(sessionStorage.getItem(KEY + visit) ?? "null") ?? undefined
    );
  } catch {
    return undefined;
  }
}

/** The link or the server that the address asks for. */
export function sourceInAddress(): Source | undefined {
  if (!isRoute(location.hash)) return { link: location.hash.slice(1) };
  const server = new URLSearchParams(location.search).get("server");
  return server ? { start: "example", server: server as ServerName } : undefined;
}

/** Call this when the address has changed. It returns the work to show, if that is other work. */
export function followAddress(): Source | undefined {
  const before = visit;
  visit = history.state?.visit ?? (isRoute(location.hash) ? visit : newVisit());
  markEntry();
  return visit === before ? undefined : (recallSource() ?? sourceInAddress());
}

/** A trapped instance cannot be trusted or unloaded, so the whole page starts again. */
export function reloadAfter(trap: Trap): void {
  history.replaceState({ visit, trap }, "");
  location.reload();
}

export function takeTrap(): Trap | undefined {
  const trap: Trap | undefined = history.state?.trap;
  if (trap) history.replaceState({ visit }, "");
  return trap;
}
