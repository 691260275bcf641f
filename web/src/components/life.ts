import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Life, Moment, Suggestion } from "pelscope";
import { styles } from "../styles/index.js";
import { actionsView } from "./actions.js";
import { define, SessionElement } from "./element.js";
import { stopwatch } from "./format.js";
import { iconButton } from "./icons.js";
import own from "./life.css?inline";
import { longName, pill } from "./pill.js";

/** The bytes of a payload that show at first, and the most that can be asked for. */
const PAYLOAD = { first: 4000, whole: 2 ** 31 };

/** The selected entry: its payload, what has happened to it in each group, and what can. */
export class LifeElement extends SessionElement {
  static override styles = styles(own);
  static override properties: PropertyDeclarations = { wholeOf: { state: true } };
  /** The entry whose whole payload has been asked for. */
  declare wholeOf: string | undefined;

  protected override render(): unknown {
    const { t, session } = this;
    const { key, entry, playground, overview } = session;
    if (key === undefined || !entry) return nothing;
    const state = [key, entry, overview.branch, overview.position, this.wholeOf, t];
    return html`
      <div class="title">
        <h2 class="clip" tabindex="-1">${t.life(entry)}</h2>
        ${iconButton("close", t.close, () => session.selectEntry(undefined))}
      </div>
      <div class="body">
        ${guard(state, () => this.#payload(key, entry))}
        <div class="lives">
          ${playground.view.life(key, entry).map((life) => this.#life(life, key, entry))}
        </div>
      </div>`;
  }

  #payload(key: string, entry: string): unknown {
    const { view } = this.session.playground;
    const isWhole = this.wholeOf === entry;
    const words = view.fields(key, entry, isWhole ? PAYLOAD.whole : PAYLOAD.first);
    const isCut = !isWhole && words.join() !== view.fields(key, entry, 2 * PAYLOAD.first).join();
    const showWhole = () => {
      this.wholeOf = entry;
    };
    const word = (text: string, i: number) =>
      i % 2 ? html`<dd>${text}</dd>` : html`<dt>${text}</dt>`;
    const more = html`<button class="link" @click=${showWhole}>${this.t.wholePayload}</button>`;
    return words.length
      ? html`<dl class="mono">${words.map(word)}</dl>${isCut ? more : nothing}`
      : nothing;
  }

  #life({ group, standing, moments, earlier }: Life, key: string, entry: string): TemplateResult {
    const { t, session } = this;
    const moment = ({ position, at, text }: Moment) => html`
      <li>
        <button class="link mono" title=${t.showState} @click=${() => session.seek(position)}>
          ${stopwatch(at - session.overview.start)}
        </button>
        <span>${text}</span>
      </li>`;
    const run = ({ script }: Suggestion) => {
      session.run(script);
      // The button may go with the entry's record.
      this.renderRoot.querySelector("h2")?.focus({ preventScroll: true });
    };
    const sections = group === null ? [] : session.playground.view.actions(key, group, entry);
    const actions = html`
      <details>
        <summary>${t.actOn(entry)}</summary>
        ${sections.map((section) => actionsView(t, section, { run }))}
      </details>`;
    return html`
      <div>
        <div class="title">
          <h3>${longName(group ?? t.inStream)}</h3>${standing && pill(t, standing)}
        </div>
        <ol>
          ${earlier ? html`<li class="muted">${t.showEarlier(earlier)}</li>` : nothing}
          ${moments.map(moment)}
        </ol>
        ${sections.length ? actions : nothing}
      </div>`;
  }
}

define("pel-life", LifeElement);
