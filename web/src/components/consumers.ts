import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { styles } from "../styles/index.js";
import { define, SessionElement } from "./element.js";
import { count, duration } from "./format.js";
import { consumerName } from "./pill.js";
import { RowWindow } from "./row-window.js";
import table from "./table.css?inline";

/** One group's consumers. */
export class ConsumersElement extends SessionElement {
  static override styles = styles(table);
  static override properties: PropertyDeclarations = {
    group: {},
    folded: { type: Boolean },
    open: { state: true },
  };
  declare group: string;
  /** The table shows only when it is asked for. */
  declare folded: boolean;
  declare open: boolean;
  readonly #window = new RowWindow(this, () => 4);

  protected override render(): unknown {
    const { t, session, group } = this;
    const total = session.stream?.groups.find(({ name }) => name === group)?.consumers;
    if (!total) return nothing;
    if (!this.folded) return this.#table(total);
    const toggled = ({ newState }: ToggleEvent) => {
      this.open = newState === "open";
    };
    return html`
      <details @toggle=${toggled}>
        <summary class="muted">${t.someConsumers(total)}</summary>
        ${this.open ? this.#table(total) : nothing}
      </details>`;
  }

  #table(total: number): TemplateResult {
    const { t, session, group } = this;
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
