import { html, type TemplateResult } from "lit";
import type { Standing } from "pelscope";
import { icon } from "./icons.js";
import type { Text } from "./text/index.js";

/** A name that loses its middle where room is short, since names differ at either end. */
export function longName(name: string, tail = 7): TemplateResult {
  const letters = [...name.slice(-2 * tail - 2)];
  const end = letters.length > 2 * tail ? letters.slice(-tail).join("") : "";
  const start = html`<span class="clip">${name.slice(0, name.length - end.length)}</span>`;
  return html`<span class="long-name" title=${name}>${start}${end}</span>`;
}

/** A consumer's name in a table. */
export function consumerName(name: string): TemplateResult {
  const whole = html`<span class="consumer clip" title=${name}><bdi>${name}</bdi></span>`;
  return html`<div class="fit">${whole}</div>`;
}

/** A standing as a shape, a word and a colour, with a detail such as the owner. */
export function pill(t: Text, standing: Standing, detail?: string | null): TemplateResult {
  const text = t.standings[standing] + (detail ? ` · ${detail}` : "");
  const words = html`<span class="clip">${text}</span>`;
  return html`<span class="pill ${standing}" title=${text}>${icon(standing)}${words}</span>`;
}
