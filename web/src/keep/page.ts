// What the code that keeps work needs from the page. web/src/app provides it.
import type { Playground } from "pelscope";
import type { Comparison } from "../compare/comparison.js";
import type { Change } from "../components/model.js";
import type { Session } from "../components/session.js";

/** The name of the user's own comparison. The others are ready-made. */
export const OWN = "own";

/** A piece of work, open in the engine. It shares nothing with any other. */
export interface Contents {
  playground: Playground;
  client?: string | undefined;
  /** Those that the user has made or changed, by name. */
  comparisons?: Record<string, Comparison>;
  /** Go to the user's own comparison or, if false, to the playground. Otherwise the tab stays. */
  showComparison?: boolean | undefined;
}

/** A line under the header. */
export interface Message {
  text: string;
  warning?: boolean;
  action?: { label: string; run: () => void };
}

export interface Page {
  /** The playground's session: the same one for as long as the page is open. */
  readonly session: Session;
  /** The comparisons that the user has made or changed, by name. */
  readonly changedComparisons: Record<string, Comparison>;
  /** The comparison on screen, if that tab is showing. */
  readonly shownComparison: Comparison | undefined;
  readonly message: Message | undefined;
  /** Hears the changes, errors included, of the session and of each comparison. */
  subscribe(listener: (change: Change) => void): () => void;
  /** Takes `contents` in place of all that it had, and frees that. */
  open(contents: Contents): void;
  /** Shows a message until it is dismissed or replaced. */
  say(message: Message | undefined): void;
  /** Shows a message about storage, which no other message replaces. */
  warn(message: Message | undefined): void;
}

/** Whether a URL fragment, with its `#`, names a tab. Any other is a share link. */
export function isRoute(hash: string): boolean {
  return /^#?$|^#(playground|compare|simulate|lessons)([/?]|$)/.test(hash);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
