import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import type { PendingRow, Suggestion } from "pelscope";
import { styles } from "../styles/index.js";
import { marker } from "./differences.js";
import { define } from "./element.js";
import { EntryTable } from "./entry-table.js";
import { request } from "./events.js";
import { count, duration } from "./format.js";
import { icon } from "./icons.js";
import { closeMenu, openMenu } from "./menu.js";
import { consumerName, pill } from "./pill.js";
import { RowWindow } from "./row-window.js";
import table from "./table.css?inline";

/** One group's Pending Entries List, with the commands that act on each row. */
export class PendingElement extends EntryTable {
  static override styles = styles(table);
  static override properties: PropertyDeclarations = { group: {}, comparable: { type: Boolean } };
  declare group: string;
  declare comparable: boolean;
  readonly #window = new RowWindow(this, () => (this.peers ? 4 : 6));
  #menu: { id: string; sections: Suggestion[][] } | undefined;

  protected override render(): unknown {
    const { t, session, group, peers } = this;
    const { key = "", stream } = session;
    const shown = stream?.groups.find(({ name }) => name === group);
    if (!shown) return nothing;
    const [offset, limit] = this.#window.range(shown.records, shown.focus, this.moment);
    // Another column may have more or fewer rows before these.
    const around = [Math.max(0, offset - limit), 3 * limit] as const;
    const mark = marker(peers?.map((p) => p.playground.view.pending(key, group, ...around)) ?? []);
    const cells = (row: PendingRow) => html`
      <td class=${mark(row, () => true)}>${this.entryId(row.id)}</td>
      <td class=${mark(row, (r) => r.owner)}>${row.owner === null ? html`<span class="muted">${t.nobody}</span>` : consumerName(row.owner)}</td>
      <td class=${mark(row, (r) => r.idle)}>${row.idle === null ? "–" : duration(row.idle, t.units)}</td>
      <td class=${mark(row, (r) => r.deliveries)}>${row.maxed ? html`<span class="pill dropped" title=${row.deliveries}>${t.max}</span>` : row.deliveries}</td>
      <td class="state ${mark(row, (r) => [r.dangling, r.place])}">${row.owner === null ? pill(t, "released") : nothing}${row.dangling ? pill(t, "dangling") : nothing}</td>
      ${peers ? nothing : html`<td class="act"><button aria-label=${t.actOn(row.id)} aria-haspopup="dialog" @click=${(event: Event) => this.#open(row.id, event)}><span>${t.act}</span>${icon("down")}</button></td>`}`;
    const unseen = (text: string) => html`<th><span class="unseen">${text}</span></th>`;
    return html`
      <div class="title">
        <h2 class="clip" tabindex="-1" title=${group}>${group}</h2>
        <span class="muted">${t.pendingEntries} · ${count(shown.records)}</span>
      </div>
      ${this.#window.table({
        label: `${t.pendingEntries}: ${group}`,
        head: html`<th>ID</th><th>${t.owner}</th><th>${t.idle}</th><th class="deliveries">${t.deliveries}</th>${unseen(t.state)}${peers ? nothing : unseen(t.act)}`,
        rows: session.playground.view.pending(key, group, offset, limit),
        key: (row) => row.id,
        rowClass: this.rowClass,
        cells,
      })}
      ${shown.records ? nothing : html`<p class="empty">${t.nonePending}</p>`}
      <div class="menu" popover role="dialog" aria-label=${t.actOn(this.#menu?.id ?? "")} @toggle=${this.#toggled}>
        ${this.#menu?.sections.map((section, index) => this.#section(section, index))}
      </div>`;
  }

  #section(actions: Suggestion[], index: number): TemplateResult | undefined {
    const { t, session } = this;
    const [first] = actions;
    if (!first) return undefined;
    const then = (act: () => void) => async (event: Event) => {
      closeMenu(event);
      act();
      await this.updateComplete;
      // The row, and the focus with it, may have left the list.
      if (!this.shadowRoot?.activeElement)
        this.renderRoot.querySelector("h2")?.focus({ preventScroll: true });
    };
    const variants = this.comparable ? session.playground.view.variants(first.script) : [];
    const { client, overview } = session;
    const compare = () =>
      request(this, "pel-compare", { variants, client, position: overview.position });
    return html`
      <div class="row" role="group" aria-label=${t.sections[index] ?? ""}>
        <p><code>${first.script.split(" ", 1)}</code> <span class="muted">${actions.length > 1 ? t.sections[index] : ""}</span></p>
        ${actions.map(({ label, script }) => html`<button title=${script} @click=${then(() => session.run(script))}>${label}</button>`)}
        ${variants.length ? html`<button class="link" @click=${then(compare)}>${t.compare}</button>` : nothing}
      </div>`;
  }

  async #open(id: string, event: Event): Promise<void> {
    const { session, group } = this;
    const button = event.currentTarget as HTMLElement;
    const sections = session.attempt(() =>
      session.playground.view.actions(session.key ?? "", group, id),
    );
    this.#menu = sections && { id, sections };
    this.requestUpdate();
    await this.updateComplete;
    openMenu(this.renderRoot.querySelector(".menu"), button);
  }

  readonly #toggled = (event: ToggleEvent): void => {
    if (event.newState === "closed") this.#menu = undefined;
  };
}

define("pel-pending", PendingElement);
