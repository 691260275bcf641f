import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import type { GroupView, PendingColumn, PendingRow, Suggestion } from "pelscope";
import { styles } from "../styles/index.js";
import { actionsView, compareFromHere } from "./actions.js";
import { marker } from "./differences.js";
import { define } from "./element.js";
import { EntryTable } from "./entry-table.js";
import { count, duration } from "./format.js";
import { icon } from "./icons.js";
import { closeMenu, openMenu } from "./menu.js";
import { consumerName, longName, pill } from "./pill.js";
import { RowWindow } from "./row-window.js";
import table from "./table.css?inline";

/** The actions in an open menu, and what running one means. */
export interface ActionMenu {
  label: string;
  sections: Suggestion[][];
  /** The script for an action, if it is not the action's own. Its modes are then not compared. */
  scriptOf?: (action: Suggestion) => string | undefined;
}

/** One group's Pending Entries List, with the commands that act on each row. */
export class PendingElement extends EntryTable {
  static override styles = styles(table);
  static override properties: PropertyDeclarations = { group: {}, comparable: { type: Boolean } };
  declare group: string;
  declare comparable: boolean;
  protected readonly window = new RowWindow(this, () => this.rowsInView);
  #menu: ActionMenu | undefined;

  protected get rowsInView(): number {
    return this.peers ? 4 : 6;
  }

  protected override render(): unknown {
    const { t, session, group, peers } = this;
    const shown = session.stream?.groups.find(({ name }) => name === group);
    if (!shown) return nothing;
    const { rows, offset } = this.fetch(shown);
    // Another column may have more or fewer rows before these.
    const around = [Math.max(0, offset - 2 * this.rowsInView), 6 * this.rowsInView] as const;
    const others = peers?.map((p) =>
      p.playground.view.pending(session.key ?? "", group, ...around),
    );
    const mark = marker(others ?? []);
    return html`
      <div class="title">
        <h2 tabindex="-1" aria-label=${group}>${longName(group)}</h2>
        <span class="muted">${t.pendingEntries} · ${count(shown.records)}</span>
        ${this.tools(shown)}
      </div>
      ${this.window.table({
        label: `${t.pendingEntries}: ${group}`,
        head: this.#head(),
        rows,
        key: (row) => row.id,
        rowClass: this.rowClass,
        cells: (row) => this.#cells(row, mark),
      })}
      ${shown.records ? nothing : html`<p class="empty">${t.nonePending}</p>`}
      <div class="menu" popover role="dialog" aria-label=${this.#menu?.label ?? t.act} @toggle=${this.#toggled}>
        ${this.#menu?.sections.map((section) => this.#section(section))}
      </div>`;
  }

  /** The rows near the view. */
  protected fetch({ records, focus }: GroupView): { rows: PendingRow[]; offset: number } {
    const { key = "", playground } = this.session;
    const [offset, limit] = this.window.range(records, focus, this.moment);
    return { rows: playground.view.pending(key, this.group, offset, limit), offset };
  }

  /** What follows the title. */
  protected tools(_shown: GroupView): unknown {
    return nothing;
  }

  protected heading(column: PendingColumn, text: unknown): TemplateResult {
    return html`<th class=${column === "deliveries" ? column : ""}>${text}</th>`;
  }

  protected async openActions(menu: ActionMenu, button: EventTarget | null): Promise<void> {
    this.#menu = menu;
    this.requestUpdate();
    await this.updateComplete;
    openMenu(this.renderRoot.querySelector(".menu"), button as HTMLElement);
  }

  protected actionsOn(id: string): Suggestion[][] {
    const { session, group } = this;
    return (
      session.attempt(() => session.playground.view.actions(session.key ?? "", group, id)) ?? []
    );
  }

  #head(): unknown {
    const { t } = this;
    const unseen = (text: string) => html`<span class="unseen">${text}</span>`;
    return [
      this.heading("id", "ID"),
      this.heading("owner", t.owner),
      this.heading("idle", t.idle),
      this.heading("deliveries", t.deliveries),
      this.heading("standing", unseen(t.state)),
      this.peers ? nothing : html`<th>${unseen(t.act)}</th>`,
    ];
  }

  #cells(row: PendingRow, mark: ReturnType<typeof marker<PendingRow>>): TemplateResult {
    const { t } = this;
    const { id, owner, idle, deliveries } = row;
    const nobody = html`<span class="muted">${t.nobody}</span>`;
    const max = html`<span class="pill released" title=${deliveries}>${t.max}</span>`;
    const open = ({ currentTarget }: Event) =>
      this.openActions({ label: t.actOn(id), sections: this.actionsOn(id) }, currentTarget);
    const act = html`
      <td class="act">
        <button aria-label=${t.actOn(id)} aria-haspopup="dialog" @click=${open}>
          <span>${t.act}</span>${icon("down")}
        </button>
      </td>`;
    return html`
      <td class=${mark(row, () => true)}>${this.entryId(id)}</td>
      <td class=${mark(row, (r) => r.owner)}>${owner === null ? nobody : consumerName(owner)}</td>
      <td class=${mark(row, (r) => r.idle)}>${idle === null ? "–" : duration(idle, t.units)}</td>
      <td class=${mark(row, (r) => r.deliveries)}>${row.maxed ? max : deliveries}</td>
      <td class="state ${mark(row, (r) => [r.dangling, r.place])}">
        ${owner === null ? pill(t, "released") : nothing}${row.dangling ? pill(t, "dangling") : nothing}
      </td>
      ${this.peers ? nothing : act}`;
  }

  #section(actions: Suggestion[]): TemplateResult {
    const { t, session } = this;
    const scriptOf = this.#menu?.scriptOf;
    const run = async (action: Suggestion, event: Event) => {
      closeMenu(event);
      session.run(scriptOf ? (scriptOf(action) ?? "") : action.script);
      await this.updateComplete;
      // The row, and the focus with it, may have left the list.
      if (!this.shadowRoot?.activeElement)
        this.renderRoot.querySelector("h2")?.focus({ preventScroll: true });
    };
    const compare = (variants: Suggestion[], event: Event) => {
      closeMenu(event);
      compareFromHere(this, session, variants);
    };
    return actionsView(t, actions, {
      run,
      compare: this.comparable && !scriptOf ? compare : undefined,
    });
  }

  readonly #toggled = ({ target }: ToggleEvent): void => {
    if (!(target as Element).matches(":popover-open")) this.#menu = undefined;
  };
}

define("pel-pending", PendingElement);
