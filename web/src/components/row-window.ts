import { html, type LitElement, nothing, type ReactiveController, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";

/** The heights in table.css. */
const ROW = 30;
const HEAD = 26;
/** Rows drawn beyond each edge of what shows: more while the reader scrolls. */
const SPARE = { still: 1, scrolling: 6 };
/** Browsers cap an element's height, so beyond this a scrolled pixel stands for more than one. */
const TALLEST = 16_000_000;

export interface TableParts<Row> {
  label: string;
  head: unknown;
  rows: Row[];
  key: (row: Row) => string;
  cells: (row: Row) => unknown;
  rowClass?: (row: Row) => string;
  /** It has no button by which a keyboard could scroll it sideways. */
  plain?: boolean;
}

/** A table of any length, of which only the rows near the view are fetched and drawn. */
export class RowWindow implements ReactiveController {
  readonly #host: LitElement;
  readonly #most: () => number;
  #total = 0;
  /** The row at the top of the view, with a fraction when it is partly hidden. */
  #top = 0;
  #scrollTop = 0;
  #first = 0;
  #followed: string | undefined;
  #focus: number | null | undefined;
  #mustScroll = false;
  #spare = SPARE.still;
  /** Which `<tr>` draws each row, by the row's key. */
  #slots = new Map<string, object>();

  /** `most` gives how many rows show at once. */
  constructor(host: LitElement, most: () => number) {
    this.#host = host;
    this.#most = most;
    host.addController(this);
  }

  /** The offset and limit to fetch. It goes to `focus` once for each value of `moment`. */
  range(total: number, focus?: number | null, moment?: string): [offset: number, limit: number] {
    let top = this.#top;
    const inView = focus == null || (focus >= top && focus + 1 <= top + this.#showing);
    if (moment !== this.#followed && !inView) {
      top = focus - 1;
      this.#spare = SPARE.still;
    }
    this.#followed = moment;
    this.#focus = focus;
    const resized = total !== this.#total;
    this.#total = total;
    top = Math.max(0, Math.min(top, this.#lastTop));
    if (top !== this.#top || (resized && top > 0)) {
      this.#top = top;
      this.#mustScroll = true;
    }
    if (this.#mustScroll) this.#scrollTop = top && (top / this.#lastTop) * this.#travel;
    this.#first = Math.max(0, Math.floor(top) - this.#spare);
    return [this.#first, Math.ceil(top) + this.#showing + this.#spare - this.#first];
  }

  /** For when the rows have been put in another order. */
  toTop(): void {
    this.#top = 0;
    this.#mustScroll = true;
  }

  table<Row>({ label, head, rows, key, cells, rowClass, plain }: TableParts<Row>): TemplateResult {
    const scrolls = this.#lastTop > 0;
    const view = HEAD + this.#showing * ROW;
    const above = Math.max(0, this.#scrollTop - (this.#top - this.#first) * ROW);
    const draw = (row: Row, index: number) => html`
      <tr class=${rowClass?.(row) ?? ""} aria-rowindex=${this.#first + index + 2}>${cells(row)}</tr>`;
    const slots = this.#slotsFor(rows.map(key));
    const track = `height:${view + this.#travel}px;padding-top:${above}px`;
    return html`
      <div
        class="scroller"
        tabindex=${scrolls || plain ? 0 : nothing}
        .style=${scrolls ? `height:${view}px;overflow-y:auto` : ""}
        @scroll=${this.#scrolled}
      >
        <div class="track" .style=${scrolls ? track : ""}>
          <table aria-label=${label} aria-rowcount=${this.#total + 1}>
            <thead><tr aria-rowindex="1">${head}</tr></thead>
            <tbody>${repeat(rows, (_, index) => slots[index], draw)}</tbody>
          </table>
        </div>
      </div>`;
  }

  /** An element that is put back in the document has lost its scroll position. */
  hostConnected(): void {
    this.#mustScroll = this.#top > 0;
  }

  hostUpdated(): void {
    if (!this.#mustScroll) return;
    // Scrolling lays the page out, so it waits until every table has been drawn.
    requestAnimationFrame(() => {
      this.#mustScroll = false;
      this.#host.renderRoot.querySelector(".scroller")?.scrollTo({ top: this.#scrollTop });
    });
  }

  /**
   * After a jump the old rows are refilled, which costs less than making new ones. A button with
   * the keyboard's focus must not change its entry, and only a new row flashes again.
   */
  #slotsFor(keys: string[]): object[] {
    const old = this.#slots;
    const jumped = !keys.some((key) => old.has(key)) && !this.#host.matches(":focus-within");
    const free = jumped ? [...old.values()] : [];
    const slots = keys.map(
      (key, index) => old.get(key) ?? ((this.#first + index !== this.#focus && free[index]) || {}),
    );
    this.#slots = new Map(keys.map((key, index) => [key, slots[index]]));
    return slots;
  }

  get #showing(): number {
    return this.#most();
  }

  get #lastTop(): number {
    return Math.max(0, this.#total - this.#showing);
  }

  /** How far the table scrolls. The cap counts device pixels. */
  get #travel(): number {
    return Math.min(this.#lastTop * ROW, Math.floor(TALLEST / Math.max(1, devicePixelRatio / 2)));
  }

  readonly #scrolled = (event: Event): void => {
    const { scrollTop } = event.target as Element;
    if (this.#mustScroll || Math.abs(scrollTop - this.#scrollTop) < 1) return;
    this.#spare = SPARE.scrolling;
    this.#scrollTop = scrollTop;
    this.#top = Math.max(0, Math.min(1, scrollTop / (this.#travel || 1))) * this.#lastTop;
    this.#host.requestUpdate();
  };
}
