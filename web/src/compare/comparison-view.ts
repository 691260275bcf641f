import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { LogEntry, Suggestion } from "pelscope";
import "../components/clock.js";
import { differs } from "../components/differences.js";
import { define, SessionElement } from "../components/element.js";
import { request } from "../components/events.js";
import { iconButton } from "../components/icons.js";
import { Log } from "../components/log.js";
import type { Change } from "../components/model.js";
import "../components/pending.js";
import { submits } from "../components/prompt.js";
import type { Session } from "../components/session.js";
import "../components/stream.js";
import transcript from "../components/transcript.css?inline";
import { lineOf, noteView, noticesView, repliesView, spoken } from "../components/transcript.js";
import { styles } from "../styles/index.js";
import { type Column, type Comparison, MOST_COLUMNS } from "./comparison.js";
import own from "./comparison-view.css?inline";
import { type Text, texts } from "./text/index.js";

const LATER_STEPS_SHOWN = 8;
const GROUPS_SHOWN = 4;

interface Steps {
  /** The last step of the variant itself. */
  own: LogEntry | undefined;
  later: LogEntry[];
  unshown: number;
}

const answer = (entry?: LogEntry) => entry && [entry.reply.text, entry.blocked, entry.woken];

/** A comparison's columns with their differences marked, over one prompt and one clock. */
export class ComparisonElement extends SessionElement<Comparison> {
  static override styles = styles(transcript, own);
  static override properties: PropertyDeclarations = { keepable: { type: Boolean } };
  declare keepable: boolean;
  readonly #logs = new WeakMap<Session, [Log, Log]>();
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
    const steps = columns.map((column) => this.#stepsOf(column));
    if (this.#ran) {
      const last = steps.map(({ later }) => later.at(-1));
      this.#announcement = last
        .map((e, i) => (e ? `${columns[i]?.label}: ${spoken(t, e)}` : ""))
        .join("\n");
    }
    return html`
      <div class="columns" .style=${`--columns:${columns.length}`}>
        ${steps.map((own, i) => columns[i] && this.#column(columns[i], i, own, steps))}
      </div>
      <div class="row under">
        ${columns.length ? html`<span class="muted"><span class="differs legend"></span> ${text.legend}</span>` : nothing}
        ${columns.length < MOST_COLUMNS ? html`<input class="field mono" aria-label=${text.add} placeholder=${columns.length ? text.addMore : text.addFirst} spellcheck="false" autocapitalize="off" autocomplete="off" @keydown=${this.#add} />` : nothing}
      </div>
      ${columns.length ? nothing : html`<slot name="examples"></slot><div class="base lists card">${this.#tables(comparison.base, [comparison.base])}</div>`}
      <div class="controls card" ?hidden=${!columns.length}>
        <div class="notices">${noticesView(t, later.length ? (columns[0]?.session.notices ?? []) : [], comparison)}</div>
        <div class="row">
          <slot name="guide"></slot>
          <button class="quiet undo" aria-disabled=${!later.length} @click=${() => comparison.undo()}>${text.undo}</button>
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

  #stepsOf({ session, end }: Column): Steps {
    const logs = this.#logs.get(session) ?? [new Log(), new Log()];
    this.#logs.set(session, logs);
    const { position } = session.overview;
    const from = Math.max(end, position - LATER_STEPS_SHOWN);
    const [own] = logs[0].read(session, Math.max(session.floor, end - 1), end);
    return { own, later: logs[1].read(session, from, position), unshown: from - end };
  }

  #column(column: Column, index: number, steps: Steps, all: Steps[]): TemplateResult {
    const { t, session: comparison } = this;
    const { session, script, notices } = column;
    const text = this.#text;
    const label = column.label || text.variant(index + 1);
    const peers = comparison.columns.map((peer) => peer.session);
    const outcome = (entry: LogEntry, others: (LogEntry | undefined)[], last: boolean) => html`
      <div class="reply ${differs(answer(entry), others.map(answer)) ? "differs" : ""}"><div>${repliesView(t, entry)}</div></div>
      ${entry.notes.map((note) => noteView(note, last ? comparison : undefined))}`;
    const laterStep = (entry: LogEntry, i: number) => html`
      <div>
        <p class="mono line">${entry.client === null ? "" : "> "}${lineOf(t, entry)}</p>
        ${outcome(
          entry,
          all.map(({ later }) => later.at(i - steps.later.length)),
          i === steps.later.length - 1,
        )}
      </div>`;
    const edit = ({ target }: Event) => this.#replace(index, (target as HTMLTextAreaElement).value);
    const enter = (event: KeyboardEvent) => {
      if (!submits(event)) return;
      event.preventDefault();
      edit(event);
    };
    const keep = () => request(this, "pel-open", { playground: session.playground });
    return html`
      <div class="column card" role="group" aria-label=${label}>
        <div class="half">
          <div class="variant">
            <div class="row">
              <h2 class="clip">${label}</h2>
              ${this.keepable ? html`<button title=${text.keepTitle} @click=${keep}>${text.keep}</button>` : nothing}
              ${iconButton("close", text.remove(label), () => this.#replace(index, ""))}
            </div>
            <textarea class="field mono" rows="1" aria-label=${text.edit(label)} spellcheck="false" autocapitalize="off" .value=${this.#editing(index) ? script : live(script)} @change=${edit} @keydown=${enter}></textarea>
            ${
              steps.own &&
              outcome(
                steps.own,
                all.map(({ own }) => own),
                false,
              )
            }
            ${noticesView(t, notices, comparison)}
          </div>
          <div class="later" tabindex=${steps.later.length ? 0 : nothing}>
            ${steps.unshown ? html`<p class="muted">${text.earlier(steps.unshown)}</p>` : nothing}
            ${steps.later.map(laterStep)}
          </div>
        </div>
        <div class="half">${this.#tables(session, peers)}</div>
      </div>`;
  }

  #tables(session: Session, peers: Session[]): TemplateResult {
    const groups = session.stream?.groups.slice(0, GROUPS_SHOWN) ?? [];
    return html`
      <pel-stream .session=${session} .peers=${peers}></pel-stream>
      <div class="lists">
        ${groups.map(({ name }) => html`<pel-pending .session=${session} .peers=${peers} .group=${name}></pel-pending>`)}
      </div>`;
  }

  /** A playing clock must not wipe out what is being typed. */
  #editing(index: number): boolean {
    return this.renderRoot.querySelectorAll("textarea")[index]?.matches(":focus") ?? false;
  }

  /** The command in each of its modes, if it has any. */
  #modesOf(script: string): Suggestion[] {
    const { session: comparison } = this;
    return comparison.attempt(() => comparison.base.playground.view.variants(script)) ?? [];
  }

  #labelled(script: string): Suggestion {
    const same = (mode: Suggestion) => mode.script.toLowerCase() === script.toLowerCase();
    return { id: "", label: this.#modesOf(script).find(same)?.label ?? "", script };
  }

  #replace(index: number, typed: string): void {
    const script = typed.trim();
    const { variants } = this.session;
    if (script === variants[index]?.script) return;
    variants.splice(index, 1, ...(script ? [this.#labelled(script)] : []));
    this.session.setVariants(variants);
  }

  readonly #add = (event: KeyboardEvent): void => {
    const field = event.target as HTMLInputElement;
    const script = field.value.trim();
    if (!submits(event) || !script) return;
    const { variants } = this.session;
    const modes = variants.length ? [] : this.#modesOf(script);
    this.session.setVariants(modes.length ? modes : [...variants, this.#labelled(script)]);
    field.value = "";
  };
}

define("pel-comparison", ComparisonElement);
