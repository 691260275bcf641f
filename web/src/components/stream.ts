import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import type { Cell, EntryRow, GroupView, StreamView } from "pelscope";
import { styles } from "../styles/index.js";
import { marker } from "./differences.js";
import { define } from "./element.js";
import { EntryTable } from "./entry-table.js";
import { duration } from "./format.js";
import { KEYS_LISTED, keyPicker } from "./keys.js";
import { longName, pill } from "./pill.js";
import { RowWindow } from "./row-window.js";
import table from "./table.css?inline";

/** The entries of the key on show, with where each stands in each group. */
export class StreamElement extends EntryTable {
  static override styles = styles(table);
  static override properties: PropertyDeclarations = { underScene: { type: Boolean } };
  /** A scene above it offers the choice of keys. */
  declare underScene: boolean;
  readonly #window = new RowWindow(this, () => (this.peers ? 5 : 8));

  #isInView = false;

  protected override firstUpdated(): void {
    new IntersectionObserver((changes) => {
      this.#isInView = !!changes.at(-1)?.isIntersecting;
      if (this.underScene) this.requestUpdate();
    }).observe(this);
  }

  protected override render(): unknown {
    const { t, session } = this;
    const { key, stream } = session;
    if (key === undefined) return html`<p class="empty">${t.noKeys}</p>`;
    const keys = session.playground.view.keys(0, KEYS_LISTED);
    const shown = keys.find(({ name }) => name === key);
    const facts = stream
      ? [
          t.entries(stream.length),
          t.groups(stream.groupCount),
          stream.groupCount > stream.groups.length && t.firstGroups(stream.groups.length),
        ]
      : [shown?.value != null && t.stringKey];
    if (shown?.ttl != null) facts.push(t.expires(duration(shown.ttl, t.units)));
    return html`
      <div class="title">
        <h2 aria-label=${key}>${longName(key)}</h2>
        <span class="muted">${facts.filter(Boolean).join(" · ")}</span>
        ${this.underScene || this.peers ? nothing : keyPicker(t, session)}
      </div>
      ${stream ? this.#table(stream) : html`<p class="mono clip">${shown?.value}</p>`}`;
  }

  #table({ key, rows, focus, groups }: StreamView): TemplateResult {
    const { t, peers } = this;
    // Refilling every row is costly, so under a scene it follows the steps only while it is seen.
    const follows = this.#isInView || !this.underScene;
    const range = follows ? this.#window.range(rows, focus, this.moment) : this.#window.range(rows);
    const views = peers?.map(({ playground }) => playground.view) ?? [];
    const mark = marker(views.map((view) => view.rows(key, ...range)));
    const groupsOf = views.map((view) => view.stream(key)?.groups);
    const standingIn = (group: string) => (row: EntryRow, column?: number) => {
      const among = column === undefined ? groups : groupsOf[column];
      const cell = row.cells[among?.findIndex(({ name }) => name === group) ?? -1];
      return [cell?.standing, cell?.owner, cell?.place];
    };
    const heading = ({ name, lag }: GroupView) => html`
      <th>
        <div class="fit">
          <span class="name">${longName(name)}</span>
          <span class="muted">· ${t.lag} ${lag ?? "nil"}</span>
        </div>
      </th>`;
    const cells = (row: EntryRow) => {
      const { id, fields } = row;
      const standing = (cell: Cell, i: number) =>
        html`<td class=${mark(row, standingIn(groups[i]?.name ?? ""))}>${this.#cell(cell)}</td>`;
      const text =
        fields === null
          ? html`<span class="muted">${t.deleted}</span>`
          : html`<div class="fit"><span class="mono clip" title=${fields}>${fields}</span></div>`;
      return html`
        <td class="${fields === null ? "gone" : ""} ${mark(row, (r) => r.fields)}">${this.entryId(id)}</td>
        <td class="fields">${text}</td>
        ${row.cells.map(standing)}`;
    };
    return this.#window.table({
      label: t.stream(key),
      head: html`<th>ID</th><th class="fields">${t.fields}</th>${groups.map(heading)}`,
      rows: this.session.playground.view.rows(key, ...range),
      key: (row) => row.id,
      plain: !!peers,
      rowClass: (row) =>
        this.rowClass({ id: row.id, touched: row.touched || row.cells.some((c) => c.touched) }),
      cells,
    });
  }

  #cell({ standing, owner, place, lastDelivered }: Cell): TemplateResult {
    const { t } = this;
    const label = t.lastDelivered;
    const cursor = html`<span class="cursor" title=${label}><span>${label}</span></span>`;
    const where = pill(t, standing, owner ?? (place ? t.place(place) : null));
    return html`<div class="fit">${where}${lastDelivered ? cursor : nothing}</div>`;
  }
}

define("pel-stream", StreamElement);
