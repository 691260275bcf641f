import { html, nothing, type TemplateResult } from "lit";
import type { GroupView, PendingColumn, PendingQuery, PendingRow, Suggestion } from "pelscope";
import { Playground } from "pelscope/playground";
import { define } from "../components/element.js";
import { icon } from "../components/icons.js";
import { PendingElement } from "../components/pending.js";
import table from "../components/table.css?inline";
import { styles } from "../styles/index.js";
import own from "./search.css?inline";
import { texts } from "./text/index.js";

export type Filter = Omit<PendingQuery, "sort" | "descending">;
type Order = Pick<PendingQuery, "sort" | "descending">;

const ROWS_WHEN_FILTERED = 10;
const STANDINGS = ["pending", "released", "dangling"] as const;
const BY_ID: Order = { sort: "id", descending: false };
const EVERY_ROW: Filter = {
  owner: "",
  minIdle: null,
  minDeliveries: null,
  standing: null,
  from: "",
  to: "",
};

function filterOf(form: HTMLFormElement): Filter {
  const values = new FormData(form);
  const text = (name: string) => String(values.get(name));
  const number = (name: string, unit = 1) => (text(name) ? Number(text(name)) * unit : null);
  return {
    owner: text("owner").trim(),
    minIdle: number("minIdle", 1000),
    minDeliveries: number("minDeliveries"),
    standing: STANDINGS.find((standing) => standing === text("standing")) ?? null,
    from: text("from"),
    to: text("to"),
  };
}

/** A PEL that can be sorted and filtered. Its playground needs the engine with the tools. */
export class PendingSearchElement extends PendingElement {
  static override styles = styles(table, own);
  /** Absent while the filter's form is closed. */
  #filter: Filter | undefined;
  #order = BY_ID;
  #matches = 0;

  /** Opens the form with these values, and goes there. */
  async showOnly(values: Partial<Filter>): Promise<void> {
    const filter = { ...EVERY_ROW, ...values };
    this.#filter = filter;
    this.#changed();
    await this.updateComplete;
    const typed = { ...filter, minIdle: filter.minIdle && filter.minIdle / 1000 };
    for (const field of this.renderRoot.querySelectorAll<HTMLInputElement>("form [name]")) {
      field.value = String(typed[field.name as keyof Filter] ?? "");
    }
    this.renderRoot.querySelector("h2")?.focus({ preventScroll: true });
    this.scrollIntoView({ block: "nearest" });
  }

  get #query(): PendingQuery {
    return { ...(this.#filter ?? EVERY_ROW), ...this.#order };
  }

  protected override get rowsInView(): number {
    return this.#filter ? ROWS_WHEN_FILTERED : super.rowsInView;
  }

  protected override fetch(shown: GroupView): { rows: PendingRow[]; offset: number } {
    if (!this.#filter && this.#order === BY_ID) return super.fetch(shown);
    // The window depends on how many match, which only a search tells.
    const guess = this.window.range(this.#matches, null, this.moment);
    let found = this.#search(...guess);
    const [offset, limit] = this.window.range(found.total, null, this.moment);
    if (offset !== guess[0]) found = this.#search(offset, limit);
    this.#matches = found.total;
    return { rows: found.rows, offset };
  }

  protected override heading(column: PendingColumn, text: unknown): TemplateResult {
    const { sort, descending } = this.#order;
    const isSorted = column === sort && this.#order !== BY_ID;
    // What is wrong with a stream shows in the largest times and counts.
    const startsDescending = column !== "owner";
    const next = { sort: column, descending: isSorted ? !descending : startsDescending };
    const choose = () => {
      this.#order = column === "id" && !next.descending ? BY_ID : next;
      this.#changed();
    };
    const direction = descending ? "descending" : "ascending";
    return html`
      <th class=${column === "deliveries" ? column : ""} aria-sort=${isSorted ? direction : nothing}>
        <button @click=${choose}>${text}${icon("down")}</button>
      </th>`;
  }

  protected override tools({ name, records }: GroupView): unknown {
    if (!records && !this.#filter) return nothing;
    const text = texts.in(this.session.lang, this);
    const toggle = () => {
      this.#filter = this.#filter ? undefined : EVERY_ROW;
      this.#changed();
    };
    return html`
      <button
        class="quiet toggle"
        aria-label=${text.filterOf(name)}
        aria-pressed=${!!this.#filter}
        @click=${toggle}
      >
        ${text.filter}
      </button>
      ${this.#filter ? this.#form() : nothing}`;
  }

  #form(): TemplateResult {
    const { t } = this;
    const text = texts.in(this.session.lang, this);
    const field = (name: Exclude<keyof Filter, "standing">, type = "text") => html`
      <label>
        ${text[name]}<input class="field" name=${name} type=${type} min="0" step="any" autocomplete="off" />
      </label>`;
    const edited = ({ currentTarget }: Event) => {
      this.#filter = filterOf(currentTarget as HTMLFormElement);
      this.#changed();
    };
    return html`
      <form @input=${edited} @submit=${(event: Event) => event.preventDefault()}>
        ${field("owner")}${field("minIdle", "number")}${field("minDeliveries", "number")}
        <label>
          ${t.state}
          <select name="standing">
            <option value="">${text.any}</option>
            ${STANDINGS.map((it) => html`<option value=${it}>${t.standings[it]}</option>`)}
          </select>
        </label>
        ${field("from")}${field("to")}
        <div class="row">
          <output>${text.matches(this.#matches)}</output>
          <button type="button" aria-haspopup="dialog" ?disabled=${!this.#matches} @click=${this.#actOnAll}>
            ${text.actOnAll} ${icon("down")}
          </button>
        </div>
      </form>`;
  }

  #actOnAll({ currentTarget }: Event): void {
    const { session, group } = this;
    const [first] = session.attempt(() => this.#search(0, 1).rows) ?? [];
    if (!first) return;
    const scriptOf = ({ id }: Suggestion) =>
      session.attempt(() => this.#engine.actOnMatches(session.key ?? "", group, this.#query, id));
    const label = texts.in(session.lang).actOnMatches(this.#matches);
    // The first match's own commands would be misleading tooltips.
    const sections = this.actionsOn(first.id).map((all) =>
      all.map((it) => ({ ...it, script: label })),
    );
    void this.openActions({ label, sections, scriptOf }, currentTarget);
  }

  get #engine(): ReturnType<typeof Playground.engineOf> {
    return Playground.engineOf(this.session.playground);
  }

  #search(offset: number, limit: number): { total: number; rows: PendingRow[] } {
    return this.#engine.searchPending(
      this.session.key ?? "",
      this.group,
      this.#query,
      offset,
      limit,
    );
  }

  #changed(): void {
    this.window.toTop();
    this.requestUpdate();
  }
}

define("pel-pending-search", PendingSearchElement);
