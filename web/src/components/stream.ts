import { html, nothing, type TemplateResult } from "lit";
import type { Cell, EntryRow, GroupView, KeyView, StreamView } from "pelscope";
import { styles } from "../styles/index.js";
import { marker } from "./differences.js";
import { define } from "./element.js";
import { EntryTable } from "./entry-table.js";
import { duration } from "./format.js";
import { pill } from "./pill.js";
import { RowWindow } from "./row-window.js";
import table from "./table.css?inline";

const KEYS_AS_BUTTONS = 4;
const KEYS_LISTED = 200;

/** The entries of the key on show, with where each stands in each group. */
export class StreamElement extends EntryTable {
  static override styles = styles(table);
  readonly #window = new RowWindow(this, () => (this.peers ? 5 : 8));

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
        <h2 class="clip" title=${key}>${key}</h2>
        <span class="muted">${facts.filter(Boolean).join(" · ")}</span>
        ${keys.length > 1 && !this.peers ? this.#keys(keys, key) : nothing}
      </div>
      ${stream ? this.#table(stream) : html`<p class="mono clip">${shown?.value}</p>`}`;
  }

  #keys(keys: KeyView[], current: string): TemplateResult {
    const { t, session } = this;
    const names = [...new Set([...keys.map(({ name }) => name), current])];
    if (names.length <= KEYS_AS_BUTTONS) {
      const button = (name: string) =>
        html`<button class="quiet clip" aria-pressed=${name === current} @click=${() => session.selectKey(name)}>${name}</button>`;
      return html`<div class="keys row" role="group" aria-label=${t.key}>${names.map(button)}</div>`;
    }
    const unlisted = session.overview.keyCount - names.length;
    const choose = (event: Event) => session.selectKey((event.target as HTMLSelectElement).value);
    return html`
      <select class="keys clip" aria-label=${t.key} @change=${choose}>
        ${names.map((name) => html`<option value=${name} .selected=${name === current}>${name}</option>`)}
        ${unlisted > 0 ? html`<option disabled>${t.more(unlisted)}</option>` : nothing}
      </select>`;
  }

  #table({ key, rows, focus, groups }: StreamView): TemplateResult {
    const { t, peers } = this;
    const range = this.#window.range(rows, focus, this.moment);
    const views = peers?.map(({ playground }) => playground.view) ?? [];
    const mark = marker(views.map((view) => view.rows(key, ...range)));
    const groupsOf = views.map((view) => view.stream(key)?.groups);
    const standingIn = (group: string) => (row: EntryRow, column?: number) => {
      const among = column === undefined ? groups : groupsOf[column];
      const cell = row.cells[among?.findIndex(({ name }) => name === group) ?? -1];
      return [cell?.standing, cell?.owner, cell?.place];
    };
    const heading = ({ name, lag }: GroupView) =>
      html`<th><div class="fit"><span class="name clip" title=${name}>${name}</span> <span class="muted">· ${t.lag} ${lag ?? "nil"}</span></div></th>`;
    return this.#window.table({
      label: t.stream(key),
      head: html`<th>ID</th><th class="fields">${t.fields}</th>${groups.map(heading)}`,
      rows: this.session.playground.view.rows(key, ...range),
      key: (row) => row.id,
      plain: !!peers,
      rowClass: (row) =>
        this.rowClass({ id: row.id, touched: row.touched || row.cells.some((c) => c.touched) }),
      cells: (row) => html`
        <td class="${row.fields === null ? "gone" : ""} ${mark(row, (r) => r.fields)}">${this.entryId(row.id)}</td>
        <td class="fields">${
          row.fields === null
            ? html`<span class="muted">${t.deleted}</span>`
            : html`<div class="fit"><span class="mono clip" title=${row.fields}>${row.fields}</span></div>`
        }</td>
        ${row.cells.map((cell, i) => html`<td class=${mark(row, standingIn(groups[i]?.name ?? ""))}>${this.#cell(cell)}</td>`)}`,
    });
  }

  #cell({ standing, owner, place, lastDelivered }: Cell): TemplateResult {
    const { t } = this;
    const cursor = html`<span class="cursor" title=${t.lastDelivered}><span>${t.lastDelivered}</span></span>`;
    return html`<div class="fit">${pill(t, standing, owner ?? (place ? t.place(place) : null))}${lastDelivered ? cursor : nothing}</div>`;
  }
}

define("pel-stream", StreamElement);
