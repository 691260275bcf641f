import { html, nothing, type PropertyDeclarations } from "lit";
import { styles } from "../styles/index.js";
import { define, SessionElement } from "./element.js";
import { count, duration } from "./format.js";
import { consumerName } from "./pill.js";
import { RowWindow } from "./row-window.js";
import table from "./table.css?inline";

/** One group's consumers. */
export class ConsumersElement extends SessionElement {
  static override styles = styles(table);
  static override properties: PropertyDeclarations = { group: {} };
  declare group: string;
  readonly #window = new RowWindow(this, () => 4);

  protected override render(): unknown {
    const { t, session, group } = this;
    const total = session.stream?.groups.find(({ name }) => name === group)?.consumers;
    if (!total) return nothing;
    return this.#window.table({
      label: t.consumers(group),
      head: html`<th>${t.consumer}</th><th>${t.pending}</th><th>${t.idle}</th><th>${t.inactive}</th>`,
      rows: session.playground.view.consumers(
        session.key ?? "",
        group,
        ...this.#window.range(total),
      ),
      key: (row) => row.name,
      cells: ({ name, pending, idle, inactive }) => html`
        <td>${consumerName(name)}</td>
        <td>${count(pending)}</td>
        <td>${duration(idle, t.units)}</td>
        <td>${inactive === null ? "–" : duration(inactive, t.units)}</td>`,
    });
  }
}

define("pel-consumers", ConsumersElement);
