import { html, nothing, type TemplateResult } from "lit";
import type { SetAside } from "pelscope";
import { styles } from "../styles/index.js";
import own from "./bar.css?inline";
import { define, SessionElement } from "./element.js";
import { iconButton } from "./icons.js";
import { closeMenu, openMenu } from "./menu.js";

const BRANCHES_LISTED = 20;

/** Undo, redo, a slider over the history, Reset, and the histories that were set aside. */
export class TimelineElement extends SessionElement {
  static override styles = styles(own);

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
        <input type="range" aria-label=${t.timeline} aria-valuetext=${t.step(step, steps)} max=${steps} .value=${String(step)} @input=${seek} />
        <span class="muted">${t.step(step, steps)}</span>
        ${setAside.length ? this.#setAside(setAside) : nothing}
        <button class="quiet" @click=${() => session.reset()}>${t.reset}</button>
      </div>`;
  }

  #setAside(branches: SetAside[]): TemplateResult {
    const { t, session } = this;
    const open = (event: Event) =>
      openMenu(this.renderRoot.querySelector(".menu"), event.currentTarget as HTMLElement);
    const item = ({ branch, steps, at }: SetAside) => {
      const bringBack = (event: Event) => {
        closeMenu(event);
        session.bringBack(branch);
      };
      return html`<div class="row"><button @click=${bringBack}>${t.bringBack}</button>${t.branch(steps, Math.max(0, at - session.floor))}</div>`;
    };
    return html`
      <button class="quiet" aria-haspopup="dialog" @click=${open}>${t.setAside} (${branches.length})</button>
      <div class="menu" popover role="dialog" aria-label=${t.setAside}>${branches.slice(0, BRANCHES_LISTED).map(item)}</div>`;
  }
}

define("pel-timeline", TimelineElement);
