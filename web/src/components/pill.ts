import { html, type TemplateResult } from "lit";
import type { Standing } from "pelscope";
import { icon } from "./icons.js";
import type { Text } from "./text/index.js";

/** A consumer's name in a table. */
export function consumerName(name: string): TemplateResult {
  return html`<div class="fit"><span class="consumer clip" title=${name}><bdi>${name}</bdi></span></div>`;
}

/** A standing as a shape, a word and a colour, with a detail such as the owner. */
export function pill(t: Text, standing: Standing, detail?: string | null): TemplateResult {
  const text = t.standings[standing] + (detail ? ` · ${detail}` : "");
  return html`<span class="pill ${standing}" title=${text}>${icon(standing)}<span class="clip">${text}</span></span>`;
}
