import { html, nothing, type TemplateResult } from "lit";
import type { Life, Moment } from "pelscope";
import { styles } from "../styles/index.js";
import { define, SessionElement } from "./element.js";
import { stopwatch } from "./format.js";
import { iconButton } from "./icons.js";
import own from "./life.css?inline";
import { pill } from "./pill.js";

/** What has happened to the selected entry, in the stream and in each group. */
export class LifeElement extends SessionElement {
  static override styles = styles(own);

  protected override render(): unknown {
    const { t, session } = this;
    const { key, entry } = session;
    if (key === undefined || !entry) return nothing;
    return html`
      <div class="title">
        <h2 class="clip">${t.life(entry)}</h2>
        ${iconButton("close", t.close, () => session.selectEntry(undefined))}
      </div>
      <div class="lives">${session.playground.view.life(key, entry).map((life) => this.#life(life))}</div>`;
  }

  #life({ group, standing, moments, earlier }: Life): TemplateResult {
    const { t, session } = this;
    const moment = ({ position, at, text }: Moment) => html`
      <li>
        <button class="link mono" title=${t.showState} @click=${() => session.seek(position)}>${stopwatch(at - session.overview.start)}</button>
        <span>${text}</span>
      </li>`;
    return html`
      <div>
        <div class="title"><h3 class="clip">${group ?? t.inStream}</h3>${standing && pill(t, standing)}</div>
        <ol>
          ${earlier ? html`<li class="muted">${t.showEarlier(earlier)}</li>` : nothing}
          ${moments.map(moment)}
        </ol>
      </div>`;
  }
}

define("pel-life", LifeElement);
