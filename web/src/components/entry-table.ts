import { html, type PropertyDeclarations, type TemplateResult } from "lit";
import { SessionElement } from "./element.js";
import type { Session } from "./session.js";

/** Longer IDs, such as those that `*` makes, leave less room for words. */
const SHORT_ID = 8;

/** What the stream and a PEL have in common: rows of entries that can be selected and compared. */
export class EntryTable extends SessionElement {
  static override properties: PropertyDeclarations = { peers: { attribute: false } };
  /** In a comparison, the sessions of all the columns. */
  declare peers: Session[] | undefined;

  /** Changes whenever the table should go to the row that the last step touched. */
  protected get moment(): string {
    const { overview, key } = this.session;
    return `${overview.branch} ${overview.position} ${key}`;
  }

  protected readonly rowClass = (row: { id: string; touched: boolean }): string =>
    `${row.touched ? "touched" : ""} ${row.id === this.session.entry ? "selected" : ""}`;

  protected entryId(id: string): TemplateResult {
    const look = `mono id ${id.length > SHORT_ID ? "long" : ""}`;
    if (this.peers) return html`<span class=${look}>${id}</span>`;
    const selected = id === this.session.entry;
    const select = () => this.session.selectEntry(selected ? undefined : id);
    return html`
      <button class=${look} title=${this.t.showLife} aria-pressed=${selected} @click=${select}>${id}</button>`;
  }
}
