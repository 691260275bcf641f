import { html, nothing, type TemplateResult } from "lit";
import type { Card } from "pelscope";
import { causeName } from "../components/causes.js";
import { duration } from "../components/format.js";
import type { Session } from "../components/session.js";
import type { Text } from "../components/text/index.js";
import type { SceneText } from "./text/index.js";

/** What every part of a scene is drawn with. */
export interface Drawing {
  session: Session;
  t: Text;
  own: SceneText;
  /** The last step is marked. The end of a set-up is not. */
  marksStep: boolean;
  /** Its cards cannot be selected. */
  isPicture: boolean;
}

const LONGEST_ID = 8;
/** The delivery count that FATAL sets. */
const MAX_DELIVERIES = "9223372036854775807";
/** The idle time that fills a card's bar. */
const LONG_IDLE = 60_000;

/** Names a card among those of a scene. The stream's own cards have no group. */
export const cardKey = (id: string, group?: string): string =>
  group === undefined ? id : `${id} ${group}`;

/** IDs that `*` makes differ at the end. */
const shortId = (id: string): string =>
  id.length > LONGEST_ID ? `…${id.slice(1 - LONGEST_ID)}` : id;

function badge({ t, own, marksStep }: Drawing, card: Card): unknown {
  const { deliveries, deliveriesBefore, spared, standing } = card;
  if (spared && !standing) return html`<span class="badge kept">${own.kept}</span>`;
  if (deliveries === null) return nothing;
  const times = (n: string) => (n === MAX_DELIVERIES ? t.max : `${n}×`);
  const changed = marksStep && deliveriesBefore !== null && deliveriesBefore !== deliveries;
  const before = changed
    ? html`<span class="before">${times(deliveriesBefore)} → </span>`
    : nothing;
  return html`<span class="badge" data-count=${deliveries}>${before}${times(deliveries)}</span>`;
}

/** The words under a card: what ACKED did, how long it has been idle, or how it got here. */
function caption({ t, own }: Drawing, card: Card): string {
  const { spared, standing, idle, cause } = card;
  if (spared && standing) return own.spared;
  if (standing === "dangling" || standing === "missed") return t.standings[standing];
  // A card has room for the largest unit only.
  if (idle !== null) return own.idle(duration(idle, t.units).split(" ", 2).join(" "));
  return cause && cause !== "acknowledged" ? causeName(t, cause) : "";
}

function spoken(drawing: Drawing, card: Card): string {
  const { t, own } = drawing;
  const { id, text, standing, deliveries } = card;
  const parts = [
    id,
    text ?? t.deleted,
    standing && t.standings[standing],
    deliveries && own.deliveries(deliveries === MAX_DELIVERIES ? t.max : deliveries),
    caption(drawing, card),
  ];
  return [...new Set(parts)].filter(Boolean).join(", ");
}

/** An entry in the stream or, with `group`, in one of that group's piles. */
export function cardView(drawing: Drawing, card: Card, group?: string): TemplateResult {
  const { session, t, own, marksStep } = drawing;
  const { id, text, standing, cause, idle, spared } = card;
  const moved = marksStep && card.moved;
  const selected = session.entry === id;
  const looks = [
    standing ?? "stored",
    text === null && "shell",
    moved && "moved",
    spared && "spared",
    (idle ?? 0) >= LONG_IDLE && "stale",
  ];
  const lacksData = standing && standing !== "acknowledged" && standing !== "noAck";
  const label = spoken(drawing, card);
  const filled = Math.min(1, (idle ?? 0) / LONG_IDLE);
  const content = html`
    <span class="unseen">${label}</span>
    <span class="print" aria-hidden="true">
      <span class="mono id">${shortId(id)}</span>
      <span class="clip">${text ?? (lacksData ? own.noData : t.deleted)}</span>
      ${badge(drawing, card)}
      ${idle === null ? nothing : html`<span class="idle" .style=${`scale:${filled} 1`}></span>`}
    </span>`;
  const select = () => session.selectEntry(selected ? undefined : id);
  const face = drawing.isPicture
    ? html`<span class="face" title=${label}>${content}</span>`
    : html`
      <button class="face" title=${label} aria-pressed=${selected} @click=${select}>
        ${content}
      </button>`;
  return html`
    <li
      class="slot ${looks.filter(Boolean).join(" ")}"
      data-key=${cardKey(id, group)}
      data-id=${id}
      data-cause=${moved && cause ? cause : nothing}
      data-label=${moved && cause ? causeName(t, cause) : nothing}
    >
      ${face}
      <span class="caption" aria-hidden="true">${caption(drawing, card)}</span>
    </li>`;
}

/** The outline that an entry has just left behind. */
export function outlineView(id: string, group: string): TemplateResult {
  return html`
    <li class="slot outline" data-left=${cardKey(id, group)} aria-hidden="true">
      <span class="face"></span>
    </li>`;
}
