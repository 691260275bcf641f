import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import type { Suggestion } from "pelscope";
import "../compare/comparison-view.js";
import { define, SessionElement } from "../components/element.js";
import { styles } from "../styles/index.js";
import own from "./compare-tab.css?inline";
import { CHOICES, type Choice, type Comparisons } from "./comparisons.js";
import { HEADLINES } from "./example.js";
import { texts } from "./text/index.js";

/** A choice of comparisons, and the chosen one. */
export class CompareTab extends SessionElement {
  static override styles = styles(own);
  static override properties: PropertyDeclarations = {
    // The same object, whose contents may have changed.
    comparisons: { attribute: false, hasChanged: () => true },
  };
  declare comparisons: Comparisons;

  protected override render(): TemplateResult {
    const { comparisons } = this;
    const { choice, shown } = comparisons;
    const text = texts.in(this.session.lang, this).compare;
    const then = (act: () => void) => () => {
      act();
      this.requestUpdate();
    };
    const option = (name: Choice) => html`
      <button class="card" aria-pressed=${name === choice} @click=${then(() => comparisons.choose(name))}>
        <b>${text[name].title}</b> <span class="muted">${text[name].about}</span>
      </button>`;
    const guide =
      choice === "own"
        ? html`<button class="link" @click=${then(() => comparisons.refork())}>${text.refork}</button>`
        : html`
          <span class="muted">${text.next}</span>
          ${HEADLINES[choice].next.map((script, i) => html`<button class="next" title=${script} @click=${() => shown.run(script)}>${text[choice].next[i]}</button>`)}`;
    return html`
      <div class="choices" role="group" aria-label=${text.choose}>${CHOICES.map(option)}</div>
      <pel-comparison .session=${shown} keepable>
        <div slot="guide" class="row">${guide}</div>
        <div slot="examples" class="row">${shown.columns.length ? nothing : this.#examples(text.examples)}</div>
      </pel-comparison>`;
  }

  /** The commands with modes that act on a pending entry, for a comparison that has none yet. */
  #examples(title: string): unknown {
    const { shown } = this.comparisons;
    const { stream, playground } = shown.base;
    const group = stream?.groups.find(({ records }) => records)?.name;
    if (!stream || group === undefined) return nothing;
    const { view } = playground;
    const [{ id }] = view.pending(stream.key, group, 0, 1);
    const example = ([{ script }]: Suggestion[]) => {
      const modes = view.variants(script);
      return modes.length
        ? html`<button class="next mono clip" @click=${() => shown.setVariants(modes)}>${script}</button>`
        : nothing;
    };
    return html`<span class="muted">${title}</span>${view.actions(stream.key, group, id).map(example)}`;
  }
}

define("pel-compare-tab", CompareTab);
