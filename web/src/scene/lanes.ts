import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { GroupView, Lane, Pile, PileKind } from "pelscope";

import { count } from "../components/format.js";
import { icon } from "../components/icons.js";
import { longName } from "../components/pill.js";
import { cardView, type Drawing, outlineView } from "./cards.js";

const isBefore = (a: string, b: string): boolean => {
  const [[aMs, aSeq], [bMs, bSeq]] = [a, b].map((id) => id.split("-").map(BigInt));
  return aMs === bMs ? aSeq < bSeq : aMs < bMs;
};

function cardsView(drawing: Drawing, pile: Pile, group: string): TemplateResult {
  const { cards, total } = pile;
  // In a long pile the next cards fill the gap, so one outline stands for all that left.
  const outlines = total > 2 ? 1 : 2;
  const left = drawing.marksStep ? pile.left.slice(0, outlines) : [];
  const slots = [
    ...cards.map((card) => ({ id: card.id, view: cardView(drawing, card, group) })),
    ...left.map((id) => ({ id, view: outlineView(id, group) })),
  ].sort((a, b) => (isBefore(a.id, b.id) ? -1 : 1));
  const rest = `${cards.length ? "+" : ""}${count(total - cards.length)}`;
  const stack = html`<li class="stack" title=${drawing.t.entries(total)}><b>${rest}</b></li>`;
  return html`
    <ul class="cards">
      ${repeat(
        slots,
        ({ id }) => id,
        ({ view }) => view,
      )}
      ${total > cards.length ? stack : nothing}
    </ul>`;
}

/** A consumer, or a client that reads without a group. */
export function workerView({ t }: Drawing, name: string, waiting: boolean): TemplateResult {
  return html`
    <div class="worker ${waiting ? "waits" : ""}">
      <svg class="avatar" viewBox="0 0 32 32" aria-hidden="true">
        <circle cx="16" cy="12" r="5" /><path d="M6.5 27a9.5 8 0 0 1 19 0z" />
      </svg>
      <b>${longName(name, 5)}</b>
      ${waiting ? html`<small>${t.waiting}</small>` : nothing}
    </div>`;
}

function heldView(drawing: Drawing, { group, piles }: Lane, view: GroupView): unknown {
  const { own } = drawing;
  const held = piles.filter(({ kind }) => kind === "held");
  if (!held.length) return html`<p class="muted none">${own.nobody}</p>`;
  const inPel = piles.filter(({ kind }) => kind === "held" || kind === "released");
  const unshown = view.records - inPel.reduce((sum, { total }) => sum + total, 0);
  const more = own.moreConsumers(view.consumers - held.length, unshown);
  const desk = (pile: Pile) => html`
    <div class="desk" role="group" aria-label=${pile.consumer ?? ""}>
      ${workerView(drawing, pile.consumer ?? "", pile.waiting)}${cardsView(drawing, pile, group)}
    </div>`;
  return html`
    <div class="desks">
      ${repeat(held, ({ consumer }) => consumer, desk)}
      ${view.consumers > held.length ? html`<p class="muted none">${more}</p>` : nothing}
    </div>`;
}

const ICONS = {
  held: "pending",
  released: "released",
  finished: "acknowledged",
  lost: "dropped",
} as const;

/** One group: its consumers with what they hold, and what was handed back, finished or lost. */
export function laneView(
  drawing: Drawing,
  lane: Lane,
  view: GroupView,
  showsLost: boolean,
): TemplateResult {
  const { own, marksStep } = drawing;
  const { unread, dangling } = view.tally;
  // NOACK does not tell whether the work was done.
  const hasNoAck = drawing.session.stream?.groups.some(({ tally }) => tally.noAck);
  const signs = hasNoAck ? { ...own.piles, finished: own.finishedOrNoAck } : own.piles;
  const zone = (kind: PileKind, content: unknown, isEmpty = false) => html`
    <div class="zone ${kind} ${isEmpty ? "vacant" : ""}" role="group" aria-label=${signs[kind]}>
      <p class="sign" aria-hidden="true">${icon(ICONS[kind])} ${signs[kind]}</p>
      ${content}
    </div>`;
  const pileZone = (pile: Pile) => {
    const isEmpty = !pile.total && !(marksStep && pile.left.length);
    return zone(pile.kind, cardsView(drawing, pile, lane.group), isEmpty);
  };
  const others = lane.piles.filter(({ kind }) => kind !== "held" && (showsLost || kind !== "lost"));
  return html`
    <div class="lane" role="group" aria-label=${lane.group}>
      <p class="name">
        <b>${longName(lane.group)}</b>
        <span class="muted">${own.unread(unread)}</span>
        ${dangling ? html`<span class="loss">${own.dangling(dangling)}</span>` : nothing}
      </p>
      <div class="zones">${zone("held", heldView(drawing, lane, view))}${others.map(pileZone)}</div>
    </div>`;
}
