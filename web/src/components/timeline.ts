import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import type { SetAside } from "pelscope";
import { styles } from "../styles/index.js";
import bar from "./bar.css?inline";
import { define, SessionElement } from "./element.js";
import { iconButton } from "./icons.js";
import { closeMenu, openMenu } from "./menu.js";
import { RowWindow } from "./row-window.js";
import table from "./table.css?inline";
import own from "./timeline.css?inline";

/** Undo, redo, a slider over the history, Reset, and the histories that were set aside. */
export class TimelineElement extends SessionElement {
  static override styles = styles(table, bar, own);
  static override properties: PropertyDeclarations = { listing: { state: true } };
  /** The list of the histories that were set aside is open. */
  declare listing: boolean;
  readonly #window = new RowWindow(this, () => 8);

  protected override render(): TemplateResult {
    const { t, session } = this;
    const { position, length, setAside } = session.overview;
    const [step, steps] = [position - session.floor, length - session.floor];
    const seek = (event: Event) =>
      session.seek(session.floor + (event.target as HTMLInputElement).valueAsNumber);
    return html`
      <div class="bar">
        ${iconButton("back", t.undo, () => session.undo(), session.canUndo)}
        ${iconButton("forward", t.redo, () => session.redo(), position < length)}
        <input
          type="range"
          aria-label=${t.timeline}
          aria-valuetext=${t.step(step, steps)}
          max=${steps}
          .value=${String(step)}
          @input=${seek}
        />
        <span class="muted">${t.step(step, steps)}</span>
        ${setAside.length ? this.#setAside(setAside) : nothing}
        <button class="quiet" @click=${() => session.reset()}>${t.reset}</button>
      </div>`;
  }

  #setAside(histories: SetAside[]): TemplateResult {
    const { t } = this;
    const open = async ({ currentTarget }: Event) => {
      this.listing = true;
      this.#window.toTop();
      await this.updateComplete;
      openMenu(this.renderRoot.querySelector(".menu"), currentTarget as HTMLElement);
    };
    const toggled = ({ target }: Event) => {
      this.listing = (target as Element).matches(":popover-open");
    };
    return html`
      <button class="quiet" aria-haspopup="dialog" @click=${open}>
        ${t.setAside} (${histories.length})
      </button>
      <div class="menu" popover role="dialog" aria-label=${t.setAside} @toggle=${toggled}>
        ${this.listing ? this.#list(histories) : nothing}
      </div>`;
  }

  #list(histories: SetAside[]): TemplateResult {
    const { t, session } = this;
    const [offset, limit] = this.#window.range(histories.length);
    const cells = ({ branch, steps, at, line }: SetAside) => {
      const bringBack = (event: Event) => {
        closeMenu(event);
        session.bringBack(branch);
      };
      return html`
        <td class="line mono clip" title=${line}>${line}</td>
        <td class="muted">${t.branch(steps, Math.max(0, at - session.floor))}</td>
        <td class="act"><button @click=${bringBack}>${t.bringBack}</button></td>`;
    };
    return this.#window.table({
      label: t.setAside,
      head: html`<th>${t.lastCommand}</th><th>${t.steps}</th><th><span class="unseen">${t.act}</span></th>`,
      rows: histories.slice(offset, offset + limit),
      key: ({ branch }) => String(branch),
      cells,
    });
  }
}

define("pel-timeline", TimelineElement);
