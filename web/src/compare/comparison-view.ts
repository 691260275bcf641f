import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { LogEntry } from "pelscope";
import "../components/clock.js";
import { define, SessionElement } from "../components/element.js";
import { request } from "../components/events.js";
import { iconButton } from "../components/icons.js";
import type { Change } from "../components/model.js";
import { submits } from "../components/prompt.js";
import transcript from "../components/transcript.css?inline";
import { noticesView, spoken } from "../components/transcript.js";
import "../scene/scene.js";
import { styles } from "../styles/index.js";
import {
  type ColumnSteps,
  lineView,
  resultView,
  stepsOf,
  tablesView,
  verdictView,
} from "./column.js";
import type { Column, Comparison, Wanted } from "./comparison.js";
import own from "./comparison-view.css?inline";
import { type Text, texts } from "./text/index.js";

/** A comparison's columns with their differences marked, over one prompt and one clock. */
export class ComparisonElement extends SessionElement<Comparison> {
  static override styles = styles(transcript, own);
  static override properties: PropertyDeclarations = { keepable: { type: Boolean } };
  declare keepable: boolean;
  /** For each comparison, the columns that were removed, with their places. */
  readonly #removed = new WeakMap<
    Comparison,
    { variant: Wanted; label: string; index: number }[]
  >();
  #announcement = "";
  #ran = false;

  get #text(): Text {
    return texts.in(this.session.lang, this);
  }

  protected override sessionChanged({ type }: Change): void {
    this.#ran ||= type === "run";
    this.requestUpdate();
  }

  protected override render(): TemplateResult {
    const { t, session: comparison } = this;
    const { columns, later } = comparison;
    const text = this.#text;
    const steps = columns.map(stepsOf);
    if (this.#ran) {
      const last = steps.map(({ later }) => later.at(-1));
      this.#announcement = last
        .map((entry, i) => (entry ? `${this.#label(i)}: ${spoken(t, entry)}` : ""))
        .join("\n");
    }
    const empty = () => html`
      <slot name="examples"></slot>
      <div class="base tables card">
        <pel-scene compact .session=${comparison.base}></pel-scene>
        ${tablesView(comparison.base, [])}
      </div>`;
    return html`
      <div class="columns" .style=${`--columns:${columns.length}`}>
        ${columns.map((column, index) => this.#column(column, index, steps))}
      </div>
      ${this.#adding()}
      ${columns.length ? nothing : empty()}
      <div class="controls card" ?hidden=${!columns.length}>
        <div class="notices">${noticesView(t, columns[0]?.session.notices ?? [], comparison)}</div>
        <div class="row">
          <button class="quiet undo" aria-disabled=${!later.length}
            @click=${() => later.length && comparison.undo()}>${text.undo}</button>
          <pel-clock .session=${comparison}></pel-clock>
        </div>
        <pel-prompt .session=${comparison} .label=${text.all}></pel-prompt>
      </div>
      <div class="unseen" role="status">${this.#announcement}</div>`;
  }

  protected override updated(): void {
    if (!this.#ran) return;
    this.#ran = false;
    for (const list of this.renderRoot.querySelectorAll(".later")) {
      list.scrollTop = (list.lastElementChild as HTMLElement | null)?.offsetTop ?? 0;
    }
  }

  #label(index: number): string {
    return this.session.columns[index].variant.label || this.#text.variant(index + 1);
  }

  #column(column: Column, index: number, all: ColumnSteps[]): TemplateResult {
    const { session, client, useWhen } = column;
    const text = this.#text;
    const label = this.#label(index);
    const keep = () => request(this, "pel-open", { playground: session.playground, client });
    return html`
      <div class="column" role="group" aria-label=${label} .style=${`--place:${index + 1}`}>
        <div class="row head">
          <h3>${label}</h3>
          ${this.keepable ? html`<button title=${text.keepTitle} @click=${keep}>${text.keep}</button>` : nothing}
          ${iconButton("close", text.remove(label), () => this.#remove(index))}
        </div>
        <div class="outcome">${verdictView(column)}</div>
        <p class="use">${useWhen ? html`<b>${text.useWhen}</b> ${useWhen}` : nothing}</p>
        <div class="picture"><pel-scene compact .session=${session}></pel-scene></div>
        <div class="steps" data-label=${label}>${this.#steps(column, index, all)}</div>
        <div class="tables" data-label=${label}>${tablesView(session, this.session.columns)}</div>
      </div>`;
  }

  #steps({ variant, notices }: Column, index: number, all: ColumnSteps[]): TemplateResult {
    const { t, session: comparison } = this;
    const { own, later, unshown } = all[index];
    const ownStep = (entry: LogEntry, i: number) => html`
      ${own.length > 1 || variant.server ? lineView(t, entry) : nothing}
      ${resultView(
        t,
        entry,
        all.map((steps) => steps.own.at(i - own.length)),
      )}`;
    const laterStep = (entry: LogEntry, i: number) => {
      const peers = all.map((steps) => steps.later.at(i - later.length));
      const target = i === later.length - 1 ? comparison : undefined;
      return html`<div>${lineView(t, entry)}${resultView(t, entry, peers, target)}</div>`;
    };
    return html`
      ${variant.server ? nothing : this.#editor(variant.script, index)}
      ${own.map(ownStep)}
      ${notices.length ? noticesView(t, notices, comparison) : nothing}
      <div class="later" tabindex=${later.length ? 0 : nothing}>
        ${unshown ? html`<p class="muted">${this.#text.earlier(unshown)}</p>` : nothing}
        ${later.map(laterStep)}
      </div>`;
  }

  /** The field lies over a hidden copy of its text, which gives it its height. */
  #editor(script: string, index: number): TemplateResult {
    const edit = ({ target }: Event) =>
      this.#edit(index, (target as HTMLTextAreaElement).value.trim());
    const enter = (event: KeyboardEvent) => {
      if (!submits(event)) return;
      event.preventDefault();
      edit(event);
    };
    // A playing clock must not wipe out what is being typed.
    const isEditing = this.renderRoot.querySelector(`textarea[data-index="${index}"]:focus`);
    return html`
      <div class="editor mono" data-text=${script}>
        <textarea class="field" rows="1" data-index=${index} aria-label=${this.#text.edit(this.#label(index))}
          spellcheck="false" autocapitalize="off" .value=${isEditing ? script : live(script)}
          @change=${edit} @keydown=${enter}></textarea>
      </div>`;
  }

  /** The legend, the columns that can come back, and the field that adds one. */
  #adding(): TemplateResult {
    const { columns, mostColumns } = this.session;
    const text = this.#text;
    const hasRoom = columns.length < mostColumns;
    const removed = hasRoom ? (this.#removed.get(this.session) ?? []) : [];
    const legend = html`<span class="muted"><span class="differs legend"></span> ${text.legend}</span>`;
    const field = html`
      <input class="field mono" aria-label=${text.add} placeholder=${columns.length ? text.addMore : text.addFirst}
        spellcheck="false" autocapitalize="off" autocomplete="off" @keydown=${this.#add} />`;
    return html`
      <div class="row under">
        ${columns.length ? legend : nothing}
        ${removed.map(({ label }, i) => html`<button @click=${() => this.#bringBack(i)}>${text.bringBack(label)}</button>`)}
        ${hasRoom && !columns[0]?.variant.server ? field : nothing}
      </div>`;
  }

  #edit(index: number, script: string): void {
    const { variants } = this.session;
    if (!script) this.#remove(index);
    else if (script !== variants[index]?.script)
      this.session.setVariants(variants.with(index, { script }));
  }

  #remove(index: number): void {
    const { variants } = this.session;
    const removed = this.#removed.get(this.session) ?? [];
    this.#removed.set(this.session, [
      ...removed,
      { variant: variants[index], label: this.#label(index), index },
    ]);
    this.session.setVariants(variants.toSpliced(index, 1));
    void this.updateComplete.then(() => this.#focus(".under button:last-of-type"));
  }

  #bringBack(which: number): void {
    const [{ variant, index }] = this.#removed.get(this.session)?.splice(which, 1) ?? [];
    this.session.setVariants(this.session.variants.toSpliced(index, 0, variant));
    void this.updateComplete.then(() => this.#focus(`.column:nth-child(${index + 1}) button`));
  }

  #focus(selector: string): void {
    this.renderRoot.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });
  }

  readonly #add = (event: KeyboardEvent): void => {
    const field = event.target as HTMLInputElement;
    const script = field.value.trim();
    if (!submits(event) || !script) return;
    const { session: comparison } = this;
    const { variants, base } = comparison;
    const modes = variants.length
      ? []
      : comparison.attempt(() => base.playground.view.variants(script));
    comparison.setVariants(modes?.length ? modes : [...variants, { script }]);
    field.value = "";
  };
}

define("pel-comparison", ComparisonElement);
