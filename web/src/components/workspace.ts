import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { GroupView } from "pelscope";
import { styles } from "../styles/index.js";
import "./clock.js";
import "./console.js";
import type { ConsoleElement } from "./console.js";
import { define, SessionElement } from "./element.js";
import "./pending.js";
import "./stream.js";
import own from "./workspace.css?inline";

const GROUPS_AT_FIRST = 4;

/**
 * Lays out the panels named in `panels`, or all of them; some need more-panels.js.
 * With the `joined` attribute they are parts of one card.
 */
export class WorkspaceElement extends SessionElement {
  static override styles = styles(own);
  static override properties: PropertyDeclarations = { panels: {}, comparable: { type: Boolean } };
  declare panels: string | undefined;
  declare comparable: boolean;
  #allGroups = false;

  async fillPrompt(text: string): Promise<void> {
    await (await this.#console())?.fillPrompt(text);
  }

  async focusPrompt(): Promise<void> {
    await (await this.#console())?.focusPrompt();
  }

  protected override render(): TemplateResult {
    const { session } = this;
    const { stream, entry } = session;
    const shows = (...names: string[]) => names.some((name) => this.#shows(name));
    const when = (shown: unknown, content: TemplateResult) => (shown ? content : nothing);
    return html`
      <div class="layout">
        ${when(
          shows("console"),
          html`
          <div class="input">
            <slot name="intro"></slot>
            <pel-console ?joined=${this.hasAttribute("joined")} .session=${session} .comparable=${this.comparable}><slot name="guide" slot="guide"></slot></pel-console>
          </div>`,
        )}
        ${when(
          shows("timeline", "clock"),
          html`
          <div class="time card">
            ${when(shows("timeline"), html`<pel-timeline .session=${session}></pel-timeline>`)}
            ${when(shows("clock"), html`<pel-clock .session=${session}></pel-clock>`)}
          </div>`,
        )}
        ${when(
          shows("stream", "pending", "consumers", "diagram"),
          html`
          <div class="state">
            ${when(shows("stream"), html`<div class="card stream"><pel-stream .session=${session}></pel-stream></div>`)}
            ${when(entry && shows("life"), html`<div class="card stream"><pel-life .session=${session}></pel-life></div>`)}
            ${stream && shows("pending", "consumers") ? this.#groups(stream.groups) : nothing}
            ${when(stream?.groupCount && shows("diagram"), html`<div class="card"><pel-diagram .session=${session}></pel-diagram></div>`)}
          </div>`,
        )}
      </div>`;
  }

  #shows(panel: string): boolean {
    return !this.panels || this.panels.split(/[\s,]+/).includes(panel);
  }

  #groups(all: GroupView[]): TemplateResult {
    const { t, session } = this;
    if (!all.length) return html`<p class="card muted">${t.noGroups}</p>`;
    const touched = all.filter(({ focus }) => focus !== null).slice(0, GROUPS_AT_FIRST);
    const shown = all.filter(
      (group, i) => this.#allGroups || i < GROUPS_AT_FIRST || touched.includes(group),
    );
    const card = ({ name }: GroupView) => html`
      <div class="card group">
        ${this.#shows("pending") ? html`<pel-pending .session=${session} .group=${name} .comparable=${this.comparable}></pel-pending>` : html`<h2 class="clip">${name}</h2>`}
        ${this.#shows("consumers") ? html`<pel-consumers .session=${session} .group=${name}></pel-consumers>` : nothing}
      </div>`;
    const showAll = () => {
      this.#allGroups = true;
      this.requestUpdate();
    };
    return html`
      <div class="groups">${repeat(shown, ({ name }) => name, card)}</div>
      ${shown.length < all.length ? html`<button @click=${showAll}>${t.moreGroups(all.length - shown.length)}</button>` : nothing}`;
  }

  async #console(): Promise<ConsoleElement | null> {
    await this.updateComplete;
    return this.renderRoot.querySelector<ConsoleElement>("pel-console");
  }
}

define("pel-workspace", WorkspaceElement);
