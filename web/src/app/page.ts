import type { Playground } from "pelscope";
import type { Comparison } from "../compare/comparison.js";
import type { Change } from "../components/model.js";
import type { Session } from "../components/session.js";

/** What the page opens on. Without a playground it opens on the example. */
export interface Opening {
  playground?: Playground;
  comparison?: Comparison;
  /** Go to the comparison, as a link to one does. */
  showComparison?: boolean;
  message?: Message;
}

/** A line under the header, which stays until it is dismissed or replaced. */
export interface Message {
  text: string;
  warning?: boolean;
  action?: { label: string; run: () => void };
}

/** The page, as the code that shares and keeps its work sees it. */
export interface Page {
  /** The playground's session: the same one for as long as the page is open. */
  readonly session: Session;
  /** The user's own comparison. The ready-made ones count once they have been changed. */
  readonly comparison: Comparison | undefined;
  /** The comparison on screen, if that tab is showing. */
  readonly shownComparison: Comparison | undefined;
  /** Hears the changes, errors included, of the session and of each comparison. */
  subscribe(listener: (change: Change) => void): () => void;
  /** Shows `opening`. The page takes what it holds, and sets the present history aside. */
  open(opening: Opening): void;
  say(message: Message | undefined): void;
}

/** Whether a URL fragment, with its `#`, names a tab. Any other is a share link. */
export function isRoute(hash: string): boolean {
  return /^#?$|^#(playground|compare|simulate|lessons)(\/|$)/.test(hash);
}
