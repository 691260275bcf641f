import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Scene, StreamView } from "pelscope";
import { longName } from "../components/pill.js";
import { cardView, type Drawing } from "./cards.js";
import { workerView } from "./lanes.js";

/** The rows of the stream that are on show, and the way to turn to others. */
export interface Paging {
  offset: number;
  turn: (pages: number) => void;
}

/** The stream as a row of cards, with a mark where each group has read to. */
export function streamRow(
  drawing: Drawing,
  { key, rows }: StreamView,
  { cards, lanes, readers }: Scene,
  { offset, turn }: Paging,
): TemplateResult {
  const { own } = drawing;
  const mark = (row: number) => {
    const groups = lanes.filter(({ passed }) => passed === row).map(({ group }) => group);
    if (!groups.length || !rows) return nothing;
    return html`
      <li class="mark" data-key="mark ${groups[0]}">
        ${groups.map((group) => html`<b>${longName(group)}</b> `)}<span>${own.readToHere}</span>
      </li>`;
  };
  const stack = (hidden: number, label: string, pages: number) =>
    hidden > 0
      ? html`<li><button class="stack" @click=${() => turn(pages)}>${label}</button></li>`
      : nothing;
  const later = rows - offset - cards.length;
  return html`
    <div class="lane source" role="group" aria-label=${key}>
      <p class="name"><b>${longName(key)}</b> <span class="muted">${own.stream}</span></p>
      <ul class="cards">
        ${stack(offset, own.earlier(offset), -1)}${mark(offset)}
        ${repeat(
          cards,
          ({ id }) => id,
          (card, index) => html`${cardView(drawing, card)}${mark(offset + index + 1)}`,
        )}
        ${stack(later, own.later(later), 1)}
        ${rows ? nothing : html`<li class="muted none">${own.emptyStream}</li>`}
        ${readers.map((name) => html`<li>${workerView(drawing, name, true)}</li>`)}
      </ul>
    </div>`;
}
