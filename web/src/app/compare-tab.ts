import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import type { ServerName, Suggestion } from "pelscope";
import "../compare/comparison-view.js";
import { Playground } from "pelscope/playground";
import { define, SessionElement } from "../components/element.js";
import type { Model } from "../components/model.js";
import { styles } from "../styles/index.js";
import own from "./compare-tab.css?inline";
import { CHOICES, type Choice, type Comparisons } from "./comparisons.js";
import { READY_MADE } from "./ready-made.js";
import { texts } from "./text/index.js";

/** A choice of comparisons, and the chosen one. */
export class CompareTab extends SessionElement {
  static override styles = styles(own);
  static override properties: PropertyDeclarations = {
    // The same object, whose contents may have changed.
    comparisons: { attribute: false, hasChanged: () => true },
  };
  declare comparisons: Comparisons;
  #followed: { comparison: Model; stop(): void } | undefined;

  /** For after a button on another tab has led here. */
  async focusStory(): Promise<void> {
    await this.updateComplete;
    this.renderRoot.querySelector("h2")?.focus();
  }

  protected override render(): TemplateResult {
    const { choice, shown } = this.comparisons;
    const text = texts.in(this.session.lang, this).compare;
    const option = (name: Choice) => html`
      <button aria-pressed=${name === choice} @click=${this.#then(() => this.comparisons.choose(name))}>
        ${text[name].title}
      </button>`;
    return html`
      <div class="row choices" role="group" aria-label=${text.choose}>${CHOICES.map(option)}</div>
      <h2 tabindex="-1">${text[choice].about}</h2>
      <div class="row guide">${this.#guide()}</div>
      <pel-comparison .session=${shown} keepable>
        <div slot="examples" class="row">${shown.columns.length ? nothing : this.#examples(text.examples)}</div>
      </pel-comparison>`;
  }

  #then(act: () => void): () => void {
    return () => {
      act();
      this.requestUpdate();
    };
  }

  /** What to try next, and a way to start again. */
  #guide(): TemplateResult {
    const { comparisons } = this;
    const { choice, shown } = comparisons;
    const text = texts.in(this.session.lang).compare;
    const restart = (label: string) =>
      html`<button class="link" @click=${this.#then(() => comparisons.restart())}>${label}</button>`;
    if (choice === "own") return restart(text.refork);
    if (choice === "servers") return html`${this.#servers()} ${restart(text.refork)}`;
    const next = (script: string, i: number) =>
      html`<button class="next" title=${script}
        @click=${() => shown.run(script)}>${text[choice].next[i]}</button>`;
    const isElsewhere = shown.base.playground.server !== this.session.playground.server;
    return html`
      <span class="muted">${text.next}</span>
      ${READY_MADE[choice].next.map(next)}
      ${shown.isEdited ? restart(text.restart) : nothing}
      ${isElsewhere ? html`<span class="muted">${text.onDefault}</span>` : nothing}`;
  }

  /** A switch for each server's column. */
  #servers(): TemplateResult[] {
    const { shown } = this.comparisons;
    const all = Playground.engineOf(shown.base.playground).servers();
    const isShown = (name: ServerName) => shown.variants.some(({ server }) => server === name);
    const toggle = (toggled: ServerName) => {
      const servers = all.filter(([name]) => isShown(name) !== (name === toggled));
      if (servers.length) shown.setVariants(servers.map(([server]) => ({ script: "", server })));
    };
    return all.map(
      ([name, title]) =>
        html`<button aria-pressed=${isShown(name)} @click=${this.#then(() => toggle(name))}>${title}</button>`,
    );
  }

  protected override updated(): void {
    const { shown } = this.comparisons;
    if (shown === this.#followed?.comparison) return;
    this.#followed?.stop();
    this.#followed = {
      comparison: shown,
      stop: shown.subscribe(({ type }) => type === "tick" || this.requestUpdate()),
    };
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
