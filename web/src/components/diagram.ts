import { html, nothing, svg, type TemplateResult } from "lit";
import type { Cause, Move, Standing, Tally, Transitions } from "pelscope";
import { styles } from "../styles/index.js";
import own from "./diagram.css?inline";
import {
  type Edge,
  HEIGHT,
  NODES,
  type Point,
  pathOf,
  rareEdge,
  usualEdges,
  WIDTH,
} from "./diagram-layout.js";
import { define, SessionElement } from "./element.js";
import { count } from "./format.js";
import type { Text } from "./text/index.js";

/** With this many groups or fewer, those that the step left alone are drawn too. */
const ALWAYS_DRAWN = 2;
const DRAWN_AT_FIRST = 6;

function causeName(t: Text, cause: Cause): string {
  const names: Record<Cause, string> = {
    added: "XADD",
    delivered: "",
    reread: t.reread,
    noAck: "NOACK",
    claimed: t.claim,
    claimedJustId: `${t.claim} JUSTID`,
    silent: "XNACK SILENT",
    fail: "XNACK FAIL",
    fatal: "XNACK FATAL",
    retryCount: "XNACK RETRYCOUNT",
    acknowledged: "",
    dangled: "",
    restored: "XADD",
    cursorMoved: "last-delivered-id",
    loaded: "",
    deleted: "",
    droppedByDelref: "DELREF",
    droppedWithConsumer: "DELCONSUMER",
    droppedByClaim: t.claim,
  };
  return names[cause];
}

const placed = ([x, y]: Point) => `left:${(100 * x) / WIDTH}%;top:${y}px`;

/** The states of an entry in a group, with the last step lit, for each group that it touched. */
export class DiagramElement extends SessionElement {
  static override styles = styles(own);
  #showAll = false;

  protected override render(): unknown {
    const { t } = this;
    const all = this.#groups();
    if (!all.length) return nothing;
    const drawn = this.#showAll ? all : all.slice(0, DRAWN_AT_FIRST);
    const showAll = () => {
      this.#showAll = true;
      this.requestUpdate();
    };
    return html`
      <div class="title"><h2>${t.transitions}</h2><span class="muted">${t.lastStepLit}</span></div>
      <div class="figures">${drawn.map((step) => this.#figure(step))}</div>
      ${drawn.length < all.length ? html`<button class="link" @click=${showAll}>${t.moreGroups(all.length - drawn.length)}</button>` : nothing}`;
  }

  #groups(): Transitions[] {
    const { stream, playground } = this.session;
    const touched = playground.view.transitions();
    if (!stream || (touched.length && stream.groups.length > ALWAYS_DRAWN)) return touched;
    const { key } = stream;
    const still = { key, moves: [], deleted: 0, kept: 0, holds: false };
    const here = stream.groups
      .slice(0, ALWAYS_DRAWN)
      .map(
        ({ name }) =>
          touched.find((s) => s.key === key && s.group === name) ?? { ...still, group: name },
      );
    return [...here, ...touched.filter((step) => step.key !== key)];
  }

  #figure({ key, group, moves, deleted, kept, holds }: Transitions): TemplateResult {
    const { t, session } = this;
    const stream = key === session.key ? session.stream : session.playground.view.stream(key);
    const tally = stream?.groups.find(({ name }) => name === group)?.tally;
    const edges = usualEdges(t);
    const takes = (edge: Edge) => (move: Move) => move.from === edge.from && move.to === edge.to;
    for (const move of moves) {
      if (move.from && !edges.some((edge) => takes(edge)(move)))
        edges.push(rareEdge(move.from, move.to));
    }
    const line = (edge: Edge) => {
      const path = pathOf(edge);
      return path && svg`<path class="edge ${moves.some(takes(edge)) ? "lit" : ""}" d=${path} />`;
    };
    const label = (edge: Edge) => {
      const move = moves.find(takes(edge));
      // Only a label that has room to grow names the exact cause.
      const text = (move && edge.align && causeName(t, move.cause)) || edge.label;
      return (
        edge.at &&
        html`<span class="label ${edge.align} ${move ? "lit" : ""}" aria-hidden="true" .style=${placed(edge.at)}>${text}</span>`
      );
    };
    const node = ([standing, at]: [string, Point]) => {
      const total = tally?.[standing as keyof Tally];
      const lit = moves.some(({ to }) => to === standing);
      return html`<span class="node ${standing} ${total ? "" : "none"} ${lit ? "lit" : ""}" .style=${placed(at)}>${total ? html`<b>${count(total)}</b> ` : nothing}${t.standings[standing as Standing]}</span>`;
    };
    const fate = (name: string, text: string, lit: number) =>
      html`<span class="${name} ${lit ? "lit" : ""}">${text}</span>`;
    const said = [
      ...moves.map((move) => this.#describe(move)),
      holds && t.holds,
      deleted && `${t.entries(deleted)} ${t.deleted}`,
      kept && `${t.entries(kept)} ${t.kept}`,
    ].filter(Boolean);
    return html`
      <figure>
        <div class="drawing">
          <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" preserveAspectRatio="none" aria-hidden="true">
            ${["tip", "lit-tip"].map((id) => svg`<marker id=${id} viewBox="0 0 8 8" refX="6" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 .5 8 4 0 7.5z" /></marker>`)}
            ${edges.map(line)}
          </svg>
          ${edges.map(label)} ${Object.entries(NODES).map(node)}
          <div class="fate" aria-hidden="true">${t.entryIs}<br />${fate("acknowledged", t.kept, kept)}${fate("dropped", t.deleted, deleted)}</div>
        </div>
        <figcaption>
          <b class="clip">${key === session.key ? group : `${key} · ${group}`}</b>
          <span class=${said.length ? "" : "muted"}>${said.join(" · ") || t.untouched}</span>
        </figcaption>
      </figure>`;
  }

  #describe({ from, to, cause, count: total, first }: Move): string {
    const { t } = this;
    const why = causeName(t, cause);
    const way = `${from ? t.standings[from] : ""} → ${t.standings[to]}`;
    return `${total > 1 ? t.entries(total) : first} ${way}${why && ` (${why})`}`;
  }
}

define("pel-diagram", DiagramElement);
