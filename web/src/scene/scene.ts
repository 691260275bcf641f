import { html, nothing, type PropertyDeclarations, render, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Lane, StreamView } from "pelscope";
import { define, SessionElement } from "../components/element.js";
import { icon } from "../components/icons.js";
import { keyPicker } from "../components/keys.js";
import { styles } from "../styles/index.js";
import cards from "./cards.css?inline";
import type { Drawing } from "./cards.js";
import { laneView } from "./lanes.js";
import { Motion } from "./motion.js";
import { narrationView } from "./narration.js";
import layout from "./scene.css?inline";
import { streamRow } from "./stream-row.js";
import { texts } from "./text/index.js";
import { trailsView } from "./trails.js";

const CARD_WIDTH = 78;
/** What the stream's row needs for its name, marks and stacks. */
const BESIDE_CARDS = 400;
const FEWEST_CARDS = 4;

/**
 * The stream and its groups as cards that travel. `compact` is a picture for a narrow column; `narrated`
 * adds the last step in words. With `tabled`, a button sends the event `show-table`.
 */
export class SceneElement extends SessionElement {
  static override styles = styles(cards, layout);
  static override properties: PropertyDeclarations = {
    compact: { type: Boolean, reflect: true },
    narrated: { type: Boolean },
    tabled: { type: Boolean },
  };
  declare compact: boolean;
  declare narrated: boolean;
  declare tabled: boolean;
  readonly #motion = new Motion();
  /** The first of the stream's rows on show, and how many fit. */
  #offset = 0;
  #fitting = FEWEST_CARDS;
  /** The key and step that were last drawn. */
  #key: string | undefined;
  #step = "";
  #mustAnimate = false;
  #frame = 0;

  protected override firstUpdated(): void {
    new ResizeObserver(() => {
      const room = Math.floor((this.clientWidth - BESIDE_CARDS) / CARD_WIDTH);
      const fitting = Math.max(FEWEST_CARDS, this.compact ? 0 : room);
      if (fitting === this.#fitting) this.#settle();
      else this.requestUpdate();
      this.#fitting = fitting;
    }).observe(this);
  }

  protected override render(): unknown {
    const { session, t } = this;
    const { stream, overview } = session;
    if (!stream) return nothing;
    this.#follow(stream);
    const scene = session.playground.view.scene(stream.key, this.#offset, this.#fitting);
    if (!scene) return nothing;
    const own = texts.in(session.lang, this);
    const marksStep = overview.position > 0 && overview.position !== overview.setupSteps;
    const drawing = { session, t, own, marksStep, isPicture: this.compact };
    const hasLoss = scene.lanes.some(({ piles }) => piles.at(-1)?.total);
    const lane = (shown: Lane) => {
      const view = stream.groups.find(({ name }) => name === shown.group);
      return view && laneView(drawing, shown, view, hasLoss);
    };
    return html`
      <div class="stage ${hasLoss ? "with-loss" : ""}" role="group" aria-label=${own.scene(stream.key)}>
        ${streamRow(drawing, stream, scene, { offset: this.#offset, turn: this.#turn })}
        ${repeat(scene.lanes, ({ group }) => group, lane)}
        <div class="trails" aria-hidden="true"></div>
        <ul class="departing" inert></ul>
      </div>
      ${this.compact ? nothing : this.#footer(drawing, stream.groupCount - scene.lanes.length)}`;
  }

  /** By the next frame every panel has been drawn, so the page is laid out only once. */
  protected override updated(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#settle());
  }

  #footer(drawing: Drawing, unshownGroups: number): TemplateResult {
    const { t, own, session } = drawing;
    const showTable = () => this.dispatchEvent(new Event("show-table"));
    const table = html`<button class="link" @click=${showTable}>${own.table} ${icon("down")}</button>`;
    return html`
      <div class="footer">
        ${this.narrated ? narrationView(drawing) : nothing}
        <div class="aside muted">
          ${keyPicker(t, session)}
          ${unshownGroups ? html`<span>${own.moreGroups(unshownGroups)}</span>` : nothing}
          <span><span class="badge">1×</span> ${own.legend}</span>
          ${this.tabled ? table : nothing}
        </div>
      </div>`;
  }

  /** After a step, turns to the entry that it touched. */
  #follow({ key, rows, focus }: StreamView): void {
    const { branch, position } = this.session.overview;
    const step = `${branch} ${position}`;
    const isSameKey = key === this.#key;
    if (!isSameKey) this.#offset = 0;
    if (step !== this.#step || !isSameKey) {
      const isShown =
        focus === null || (focus >= this.#offset && focus < this.#offset + this.#fitting);
      if (!isShown) this.#offset = focus - 1;
      this.#mustAnimate = isSameKey;
    }
    this.#offset = Math.max(0, Math.min(this.#offset, rows - this.#fitting));
    this.#key = key;
    this.#step = step;
  }

  readonly #turn = (pages: number): void => {
    this.#offset += pages * this.#fitting;
    this.requestUpdate();
  };

  /** Measures the cards where they now lie, sets them off, and draws their trails. */
  #settle(): void {
    const stage = this.renderRoot.querySelector<HTMLElement>(".stage");
    const trails = stage?.querySelector<HTMLElement>(".trails");
    if (!stage?.offsetWidth || !trails) return;
    // Everything is measured before anything is changed.
    const view = this.compact ? nothing : trailsView(stage);
    this.#motion.update(stage, this.#mustAnimate);
    render(view, trails);
    this.#mustAnimate = false;
  }
}

define("pel-scene", SceneElement);
