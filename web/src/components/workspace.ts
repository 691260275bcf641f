import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { GroupView } from "pelscope";
import type { PendingSearchElement } from "../search/search.js";
import { styles } from "../styles/index.js";
import "./clock.js";
import "./console.js";
import type { ConsoleElement } from "./console.js";
import { define, SessionElement } from "./element.js";
import "./pending.js";
import { longName } from "./pill.js";
import "./stream.js";
import own from "./workspace.css?inline";

const GROUPS_AT_FIRST = 4;

/**
 * Lays out the panels named in `panels`, or all of them; some need more-panels.js, and the scene
 * loads itself. With the `joined` attribute they are parts of one card, and with `fill` they fill
 * the window. `searchable` needs search/search.js.
 */
export class WorkspaceElement extends SessionElement {
  static override styles = styles(own);
  static override properties: PropertyDeclarations = {
    panels: {},
    comparable: { type: Boolean },
    searchable: { type: Boolean },
    allGroups: { state: true },
  };
  declare panels: string | undefined;
  declare comparable: boolean;
  declare searchable: boolean;
  declare allGroups: boolean;
  #scene: Promise<unknown> | undefined;

  async fillPrompt(text: string): Promise<void> {
    await (await this.#console())?.fillPrompt(text);
  }

  /** A group's searchable PEL, brought on show if it was not. */
  async searchOf(group: string): Promise<PendingSearchElement | undefined> {
    const all = this.session.stream?.groups ?? [];
    this.allGroups ||= all.findIndex(({ name }) => name === group) >= GROUPS_AT_FIRST;
    await this.updateComplete;
    const tables = this.renderRoot.querySelectorAll<PendingSearchElement>("pel-pending-search");
    return [...tables].find((table) => table.group === group);
  }

  async focusPrompt(): Promise<void> {
    await (await this.#console())?.focusPrompt();
  }

  protected override willUpdate(): void {
    if (!this.#shows("scene")) return;
    this.#scene ??= import("../scene/scene.js").catch((error) => this.session.report(error));
  }

  protected override render(): TemplateResult {
    return html`
      <div class="layout">
        ${this.#shows("console") ? this.#input() : nothing}
        ${this.#shows("timeline", "clock") ? this.#time() : nothing}
        ${this.#shows("scene", "stream", "pending", "consumers", "diagram") ? this.#state() : nothing}
      </div>`;
  }

  /** Whether any of these panels is asked for. */
  #shows(...panels: string[]): boolean {
    return !this.panels || this.panels.split(/[\s,]+/).some((name) => panels.includes(name));
  }

  #input(): TemplateResult {
    return html`
      <div class="input">
        <slot name="intro"></slot>
        <pel-console
          ?joined=${this.hasAttribute("joined")}
          .session=${this.session}
          .comparable=${this.comparable}
        >
          <slot name="guide" slot="guide"></slot>
        </pel-console>
      </div>`;
  }

  #time(): TemplateResult {
    const { session } = this;
    return html`
      <div class="time card">
        ${this.#shows("timeline") ? html`<pel-timeline .session=${session}></pel-timeline>` : nothing}
        ${this.#shows("clock") ? html`<pel-clock .session=${session}></pel-clock>` : nothing}
      </div>`;
  }

  /** The scene leads, and the stream's table then comes last. Without a scene, the table leads. */
  #state(): TemplateResult {
    const { session } = this;
    const { stream, entry } = session;
    const hasScene = !!stream && this.#shows("scene");
    const hasTable = this.#shows("stream") || (!stream && this.#shows("scene"));
    const scene = html`
      <div class="card lead">
        <pel-scene
          .session=${session}
          .narrated=${!this.panels}
          .tabled=${hasTable}
          @show-table=${this.#showTable}
        ></pel-scene>
      </div>`;
    const table = html`
      <div class="card table ${hasScene ? "" : "lead"}" tabindex="-1">
        <pel-stream .session=${session} .underScene=${hasScene}></pel-stream>
      </div>`;
    const life = html`<div class="card life"><pel-life .session=${session}></pel-life></div>`;
    const hasGroups = stream && this.#shows("pending", "consumers", "diagram");
    return html`
      <div class="state">
        <slot name="findings"></slot>
        ${hasScene ? scene : hasTable ? table : nothing}
        ${hasGroups ? this.#groups(stream.groups) : nothing}
        ${hasScene && hasTable ? table : nothing}
        ${entry && this.#shows("life", "scene") ? life : nothing}
      </div>`;
  }

  #showTable(): void {
    const table = this.renderRoot.querySelector<HTMLElement>(".table");
    table?.scrollIntoView({ block: "nearest" });
    table?.focus();
  }

  #groups(all: GroupView[]): TemplateResult {
    const { t, session } = this;
    if (!all.length) return html`<p class="card muted">${t.noGroups}</p>`;
    const isTouched = ({ name }: GroupView) =>
      session.transitions.some(
        ({ group, moves, holds }) => group === name && (moves.length || holds),
      );
    const further = all.slice(GROUPS_AT_FIRST);
    const shown = [
      ...all.slice(0, GROUPS_AT_FIRST),
      ...(this.allGroups ? further : further.filter(isTouched).slice(0, GROUPS_AT_FIRST)),
    ];
    const showAll = () => {
      this.allGroups = true;
    };
    const unshown = all.length - shown.length;
    return html`
      <div class="groups ${this.#shows("diagram") && this.#shows("pending") ? "paired" : ""}">
        ${repeat(
          shown,
          ({ name }) => name,
          ({ name }) => this.#group(name),
        )}
      </div>
      ${unshown ? html`<button @click=${showAll}>${t.moreGroups(unshown)}</button>` : nothing}`;
  }

  #group(name: string): TemplateResult {
    const { session, comparable } = this;
    const pending = this.searchable
      ? html`
        <pel-pending-search .session=${session} .group=${name} .comparable=${comparable}>
        </pel-pending-search>`
      : html`<pel-pending .session=${session} .group=${name} .comparable=${comparable}></pel-pending>`;
    const consumers = html`
      <pel-consumers .session=${session} .group=${name} .folded=${this.#shows("scene")}></pel-consumers>`;
    const diagram = html`<pel-diagram .session=${session} .group=${name}></pel-diagram>`;
    return html`
      <div class="card group">
        <div class="tables">
          ${this.#shows("pending") ? pending : html`<h2>${longName(name)}</h2>`}
          ${this.#shows("consumers") ? consumers : nothing}
        </div>
        ${this.#shows("diagram") ? diagram : nothing}
      </div>`;
  }

  async #console(): Promise<ConsoleElement | null> {
    await this.updateComplete;
    return this.renderRoot.querySelector<ConsoleElement>("pel-console");
  }
}

define("pel-workspace", WorkspaceElement);
