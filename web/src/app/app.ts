import { html, LitElement, nothing, type TemplateResult } from "lit";
import { cache } from "lit/directives/cache.js";
import type { Lang } from "pelscope";
import { Playground } from "pelscope/playground";
import { define } from "../components/element.js";
import type { Request } from "../components/events.js";
import { iconButton } from "../components/icons.js";
import type { Session } from "../components/session.js";
import { loadTranslations } from "../components/translations.js";
import "../components/more-panels.js";
import "../components/workspace.js";
import type { WorkspaceElement } from "../components/workspace.js";
import "../keep/index.js";
import type { Message } from "../keep/page.js";
import { styles } from "../styles/index.js";
import own from "./app.css?inline";
import type { CompareTab } from "./compare-tab.js";
import { brand, languageAndTheme } from "./header.js";
import "./server-picker.js";
import { preferredLang, remember } from "./preferences.js";
import { PageState, TABS, type Tab } from "./state.js";
import { type Text, texts } from "./text/index.js";
import "../choices/choices.js";
import "../scene/scene.js";
import "../search/search.js";

const TABLES = "console timeline clock stream pending consumers life";

const LAZY: Partial<Record<Tab, () => Promise<unknown>>> = {
  compare: () => import("./compare-tab.js"),
  lessons: () => import("../lessons/index.js"),
  simulate: () => import("../simulate/index.js"),
};

/** The whole page: its header, its tabs, and what it says when it cannot start. */
export class AppElement extends LitElement {
  static override styles = styles(own);
  #lang: Lang = preferredLang();
  #state: PageState | undefined;
  #failure: string | undefined;
  #diagnosis: Promise<void> | undefined;
  readonly #tabs = new Map<Tab, "loading" | "ready">([["playground", "ready"]]);

  get #text(): Text {
    return texts.in(this.#lang);
  }

  protected override async firstUpdated(): Promise<void> {
    const lang = this.#lang;
    this.replaceChildren();
    try {
      await loadTranslations(lang);
      this.#state = await PageState.create(lang, () => this.requestUpdate());
    } catch (error) {
      this.#failure = String(error);
    }
    this.requestUpdate();
    await this.updateComplete;
    await this.#focusPrompt();
  }

  protected override willUpdate(): void {
    document.documentElement.lang = this.#lang;
    document.title = this.#text.title;
    const tab = this.#state?.tab;
    if (tab && !this.#tabs.has(tab)) void this.#load(tab);
  }

  protected override render(): TemplateResult {
    const text = this.#text;
    const state = this.#state;
    const link = (tab: Tab) =>
      html`<a href="#${tab}" aria-current=${tab === state?.tab ? "page" : nothing}>${text.tabs[tab]}</a>`;
    return html`
      <header>
        ${brand}
        ${state ? html`<nav aria-label=${text.sections}>${TABS.map(link)}</nav>` : nothing}
        <div class="tools" ?hidden=${!state}>
          ${state && this.#workTools(state)}
          ${languageAndTheme(this.#lang, (lang) => this.#setLang(lang))}
        </div>
      </header>
      <main class=${state?.tab ?? ""} @pel-open=${this.#open} @pel-compare=${this.#compare}>
        <div role="alert">
          ${state?.storageWarning && this.#message(state.storageWarning, false)}
          ${state?.message ? this.#message(state.message) : this.#failed()}
        </div>
        ${state ? this.#content(state) : this.#failure ? nothing : html`<p class="waiting muted">${text.loading}</p>`}
      </main>`;
  }

  #workTools(state: PageState): TemplateResult {
    const workShown = state.tab === "playground" || state.tab === "compare";
    return html`
      <pel-server-picker .session=${state.session} .page=${state} ?hidden=${!workShown}></pel-server-picker>
      <pel-keep .keeper=${state.keeper} .workShown=${workShown} .language=${this.#lang}></pel-keep>`;
  }

  #content({ tab, routes, session, comparisons }: PageState): TemplateResult {
    const ready = (name: Tab) => this.#tabs.get(name) === "ready";
    const lang = this.#lang;
    let shown: unknown = nothing;
    if (!ready(tab)) shown = html`<p class="waiting muted">${this.#text.loading}</p>`;
    else if (tab === "compare")
      shown = html`<pel-compare-tab .session=${session} .comparisons=${comparisons}></pel-compare-tab>`;
    else if (tab === "playground") shown = this.#workspace(session);
    return html`
      ${cache(shown)}
      ${
        ready("lessons")
          ? html`<pel-lessons ?hidden=${tab !== "lessons"} .language=${lang}
        .route=${routes.lessons ?? ""}></pel-lessons>`
          : nothing
      }
      ${
        ready("simulate")
          ? html`<pel-simulate ?hidden=${tab !== "simulate"} .language=${lang}
        .route=${routes.simulate ?? ""}></pel-simulate>`
          : nothing
      }`;
  }

  /** A real stream gets its findings, its repair and tables in place of the learner's scene. */
  #workspace(session: Session): TemplateResult {
    const isLoaded = session.attempt(() => Playground.engineOf(session.playground).isLoaded);
    const choices = html`<pel-choices slot="intro" .session=${session}></pel-choices>`;
    return html`
      <pel-workspace .session=${session} .panels=${isLoaded ? TABLES : undefined} fill comparable searchable>
        ${isLoaded ? this.#diagnosisPanels(session) : choices}
      </pel-workspace>`;
  }

  #diagnosisPanels(session: Session): TemplateResult {
    this.#diagnosis ??= this.#download(async () => {
      await import("../diagnose/index.js");
    });
    return html`
      <pel-findings slot="findings" .session=${session}></pel-findings>
      <pel-repair slot="intro" .session=${session}></pel-repair>`;
  }

  #message({ text, warning, action }: Message, canDismiss = true): TemplateResult {
    const dismiss = () => this.#state?.say(undefined);
    const act = () => {
      dismiss();
      action?.run();
    };
    return html`
      <div class="message card ${warning ? "warning" : ""}">
        <p>${text} ${action && html`<button class="link" @click=${act}>${action.label}</button>`}</p>
        ${canDismiss ? iconButton("close", this.#text.dismiss, dismiss) : nothing}
      </div>`;
  }

  #failed(): unknown {
    const text = this.#text;
    if (this.#failure === undefined) return nothing;
    return html`
      <div class="failure card">
        <h2>${text.engineFailed}</h2>
        <p>${text.engineHelp}</p>
        <pre class="muted">${this.#failure}</pre>
        <button class="primary" @click=${() => location.reload()}>${text.reload}</button>
      </div>`;
  }

  async #focusPrompt(): Promise<void> {
    const workspace = this.renderRoot.querySelector<WorkspaceElement>("pel-workspace");
    // On a touch screen the focus would bring up a keyboard over the example.
    if (matchMedia("(pointer: fine)").matches) await workspace?.focusPrompt();
  }

  /** The button that led to another tab has gone, and the focus must not go with it. */
  protected override updated(): void {
    const state = this.#state;
    if (!state?.hasJumped || this.#tabs.get(state.tab) !== "ready") return;
    state.hasJumped = false;
    if (state.tab === "playground") void this.#focusPrompt();
    else void this.renderRoot.querySelector<CompareTab>("pel-compare-tab")?.focusStory();
  }

  #load(tab: Tab): Promise<void> {
    this.#tabs.set(tab, "loading");
    return this.#download(async () => {
      await LAZY[tab]?.();
      await loadTranslations(this.#lang);
      this.#tabs.set(tab, "ready");
    });
  }

  #setLang(lang: Lang): Promise<void> {
    return this.#download(async () => {
      await this.#state?.setLang(lang);
      this.#lang = lang;
      remember("lang", lang);
    });
  }

  async #download(work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch {
      const { partFailed, reload } = this.#text;
      const action = { label: reload, run: () => location.reload() };
      this.#state?.say({ text: partFailed, warning: true, action });
    }
    this.requestUpdate();
  }

  readonly #open = ({ detail }: Request<"pel-open">): void => {
    this.#state?.show(detail).catch((error: Error) => this.#state?.session.report(error));
  };

  readonly #compare = ({ detail }: Request<"pel-compare">): void => this.#state?.compare(detail);
}

define("pel-app", AppElement);
