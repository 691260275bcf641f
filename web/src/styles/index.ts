import { type CSSResult, unsafeCSS } from "lit";
import controls from "./controls.css?inline";
import parts from "./parts.css?inline";
import tokens from "./tokens.css?inline";

const shared = unsafeCSS(tokens + controls + parts);

/** The shared styles, then an element's own from `import own from "./name.css?inline"`. */
export function styles(...own: string[]): CSSResult[] {
  return [shared, ...own.map(unsafeCSS)];
}
