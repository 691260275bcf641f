import {
  html,
  nothing,
  type PropertyDeclarations,
  type PropertyValues,
  type TemplateResult,
} from "lit";
import { guard } from "lit/directives/guard.js";
import { repeat } from "lit/directives/repeat.js";
import type { LogEntry, SetAside } from "pelscope";
import { styles } from "../styles/index.js";
import { clientNames, clientStatus, clientTabs } from "./clients.js";
import own from "./console.css?inline";
import { define, SessionElement } from "./element.js";
import { request } from "./events.js";
import { icon } from "./icons.js";
import { logOf } from "./log.js";
import type { Change } from "./model.js";
import "./prompt.js";
import type { PromptElement } from "./prompt.js";
import transcript from "./transcript.css?inline";
import { lineOf, noteView, noticesView, repliesView, spoken } from "./transcript.js";

/** The steps drawn on each side of the current position, and added by asking for more. */
const PAGE = 25;
/** An undo draws no earlier step until fewer than these are left. */
const FEWEST_BEFORE = 10;
const LONGEST_LINE = 2000;
/** A shorter command stays in view above its long reply. */
const STICKY_LINE = 90;
const LONGEST_REPLY = 200_000;

/** The clients, the steps around the current position, and the prompt. */
export class ConsoleElement extends SessionElement {
  static override styles = styles(transcript, own);
  static override properties: PropertyDeclarations = { comparable: { type: Boolean } };
  declare comparable: boolean;
  #showsSetup = false;
  #before = PAGE;
  #after = PAGE;
  #from = 0;
  #follow = true;
  #announce = false;
  #announcement = "";
  #branch: number | undefined;
  /** What the latest change set aside. */
  #setAside: SetAside | undefined;
  #expanded: LogEntry | undefined;

  async fillPrompt(text: string): Promise<void> {
    await (await this.#prompt())?.fill(text);
  }

  async focusPrompt(): Promise<void> {
    (await this.#prompt())?.focus();
  }

  protected override sessionChanged({ type }: Change): void {
    if (type === "run" || type === "history") {
      const drawn = this.session.playground.position - this.#from;
      this.#before = Math.max(FEWEST_BEFORE, Math.min(drawn, PAGE));
      this.#after = PAGE;
      this.#setAside = this.#expanded = undefined;
    }
    this.#follow ||= type === "run" || type === "history" || type === "error";
    this.#announce ||= this.#follow;
    this.requestUpdate();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has("session")) return;
    this.#follow = true;
    // The same session may have changed its branch while the console was off the page.
    if (changed.get("session")) this.#branch = this.#setAside = undefined;
  }

  /** Neither a prompt that grows nor lines that wrap anew may hide the latest reply. */
  protected override firstUpdated(): void {
    const log = this.renderRoot.querySelector(".log") as Element;
    let [width, height] = [0, 0];
    new ResizeObserver(() => {
      if (log.clientWidth !== width) this.#showCurrent();
      else if (log.clientHeight < height) log.scrollTop += height - log.clientHeight;
      [width, height] = [log.clientWidth, log.clientHeight];
    }).observe(log);
  }

  protected override render(): TemplateResult {
    const { t, session } = this;
    const { floor, overview } = session;
    const { position, length, branch } = overview;
    if (branch !== this.#branch)
      this.#setAside = overview.setAside.find((s) => s.branch === this.#branch);
    this.#branch = branch;
    // Inside the set-up there is nothing else to show.
    const setupSteps = position < overview.setupSteps ? 0 : overview.setupSteps;
    const first = this.#showsSetup ? floor : Math.max(floor, setupSteps);
    const from = Math.max(first, position - this.#before);
    this.#from = from;
    const to = Math.min(length, position + this.#after);
    const entries = logOf(session).read(session, from, to);
    const current = entries.find((entry) => entry.position === position);
    if (this.#announce) this.#announcement = this.#spoken(current);
    const named = clientNames(session).length > 1;
    const step = (entry: LogEntry) => {
      const when = Math.sign(entry.position - position);
      const state = [entry, when, named, t, this.comparable, this.#expanded];
      return guard(state, () => this.#step(entry, when, named));
    };
    const more = (label: string, before: number, after: number) => {
      const widen = () => {
        this.#before += before;
        this.#after += after;
        this.requestUpdate();
      };
      return html`<button class="link" @click=${widen}>${label}</button>`;
    };
    // In an embed, the tabs and the log take no room until they have something to say.
    const joined = this.hasAttribute("joined");
    const tabs = !joined || named || overview.clients.some(({ waiting }) => waiting);
    const earlier = entries.filter(({ advanced }) => advanced === null).map(({ line }) => line);
    return html`
      ${tabs ? clientTabs(t, session) : nothing}
      <div
        class="log"
        ?hidden=${joined && !entries.length && setupSteps <= floor}
        role="log"
        aria-live="off"
        aria-label=${t.transcript}
        tabindex="0"
      >
        ${setupSteps > floor ? this.#setupFold(setupSteps - floor) : nothing}
        ${from > first ? more(t.showEarlier(from - first), PAGE, 0) : nothing}
        ${repeat(entries, (entry) => entry.position, step)}
        ${to < length ? more(t.showLater(length - to), 0, PAGE) : nothing}
      </div>
      <div class="notices">
        ${noticesView(t, session.notices, session)}${this.#setAsideNote()}${clientStatus(t, session)}
      </div>
      <slot name="guide"></slot>
      <pel-prompt .session=${session} .label=${named ? session.client : ""} .earlier=${earlier}></pel-prompt>
      <div class="unseen" role="status">${this.#announcement}</div>`;
  }

  protected override updated(): void {
    if (!this.#follow) return;
    this.#follow = this.#announce = false;
    // By the next frame every panel has been drawn, so the page is laid out only once.
    requestAnimationFrame(() => this.#showCurrent());
  }

  #setupFold(steps: number): TemplateResult {
    const toggle = () => {
      this.#showsSetup = !this.#showsSetup;
      this.#before = PAGE;
      this.requestUpdate();
    };
    return html`
      <button class="quiet fold" aria-expanded=${this.#showsSetup} @click=${toggle}>
        ${icon(this.#showsSetup ? "down" : "forward")} ${this.t.setupSteps(steps)}
      </button>`;
  }

  #showCurrent(): void {
    const log = this.renderRoot.querySelector(".log");
    const step = log?.querySelector<HTMLElement>(".current");
    if (!log) return;
    const top = step?.offsetTop ?? 0;
    const lowest = top + (step?.offsetHeight ?? 0) + 12 - log.clientHeight;
    log.scrollTop = Math.max(Math.min(log.scrollTop, top), lowest);
  }

  async #prompt(): Promise<PromptElement | null> {
    await this.updateComplete;
    const prompt = this.renderRoot.querySelector<PromptElement>("pel-prompt");
    await prompt?.updateComplete;
    return prompt;
  }

  #spoken(entry: LogEntry | undefined): string {
    const { t, session } = this;
    const failures = session.notices.filter(({ failed }) => failed);
    const said = session.problem?.message ?? failures[0]?.note.text ?? (entry && spoken(t, entry));
    // The step's number makes a reply that repeats the last one a change, which is announced.
    const { position, length } = session.overview;
    return `${said ?? ""}\n${t.step(position - session.floor, length - session.floor)}`;
  }

  /** `when` is negative for a past step, 0 for the current one and positive for a later one. */
  #step(entry: LogEntry, when: number, named: boolean): TemplateResult {
    const { t, session } = this;
    const { position, client, variants, reply } = entry;
    const line = lineOf(t, entry);
    const seek = () => getSelection()?.toString() || session.seek(position);
    const compare = () =>
      request(this, "pel-compare", {
        variants,
        position: position - 1,
        client: client ?? session.client,
      });
    const expand = () => {
      const text = session.attempt(() => session.playground.step(position - 1).text) ?? "";
      const cut = text.length > LONGEST_REPLY;
      this.#expanded = { ...entry, reply: { ...reply, text: text.slice(0, LONGEST_REPLY), cut } };
      this.requestUpdate();
    };
    const modes = variants.map(({ label }) => label);
    const expanded = this.#expanded?.position === position ? this.#expanded : undefined;
    const expandLink = html`<button class="link" @click=${expand}>${t.showMore}</button>`;
    const compareLink = html`
      <button class="link compare" @click=${compare}>
        ${icon("columns")} ${modes.length > 2 ? t.compareModes(modes) : t.compareOption(modes[1])}
      </button>`;
    const outcome = html`
      ${repliesView(t, expanded ?? entry)}
      ${reply.cut && !expanded ? expandLink : nothing}
      ${entry.notes.map((note) => noteView(note, when ? undefined : session))}
      ${this.comparable && variants.length ? compareLink : nothing}`;
    const sender = client === null ? "" : `${named ? client : ""}> `;
    const shown = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
    return html`
      <div class="step ${when > 0 ? "later" : when ? "" : "current"}">
        <button
          class="line mono ${client === null ? "muted" : ""} ${line.length < STICKY_LINE ? "sticky" : ""}"
          tabindex="-1"
          title=${t.showState}
          aria-current=${when ? nothing : "step"}
          @click=${seek}
        ><span class="muted">${sender}</span>${shown}</button>
        ${when > 0 ? nothing : outcome}
      </div>`;
  }

  #setAsideNote(): unknown {
    const { t, session } = this;
    const left = this.#setAside;
    if (!left) return nothing;
    return html`
      <p class="note">
        <span>${t.wasSetAside(left.steps)}</span>
        <button class="link" @click=${() => session.bringBack(left.branch)}>${t.bringBack}</button>
      </p>`;
  }
}

define("pel-console", ConsoleElement);
