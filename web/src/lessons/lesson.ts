import {
  html,
  LitElement,
  nothing,
  type PropertyDeclarations,
  type PropertyValues,
  type TemplateResult,
} from "lit";
import { keyed } from "lit/directives/keyed.js";
import { type Lesson, loadLessons } from "pelscope/lessons";
import { createOn } from "../../../pkg/src/create.js";
import { loadTools } from "../../../pkg/src/load-tools.js";
import { define } from "../components/element.js";
import { Session } from "../components/session.js";
import { langOf, loadTranslations } from "../components/translations.js";
import "../components/more-panels.js";
import "../components/workspace.js";
import type { WorkspaceElement } from "../components/workspace.js";
import { styles } from "../styles/index.js";
import "./goals.js";
import own from "./lesson.css?inline";
import "./prediction.js";
import shared from "./prose.css?inline";
import { prose, scriptLines } from "./prose.js";
import { type Text, texts } from "./text/index.js";

/** What is needed to carry on after the element has been out of the document. */
interface Work {
  history: string;
  position: number;
  floor: number;
}

/**
 * One lesson, in the page or in an embed. It stores nothing, and fires `pel-lesson-passed`.
 * The slot "above" comes before the title, and "next" shows once the lesson is passed.
 */
export class LessonElement extends LitElement {
  static override styles = styles(shared, own);
  static override properties: PropertyDeclarations = {
    lessonId: { attribute: false },
    lang: { reflect: true },
    fill: { type: Boolean, reflect: true },
  };
  declare lessonId: string;
  /** Keeps the workspace as tall as the window, and in view, where there is room. */
  declare fill: boolean;
  #lesson: Lesson | undefined;
  #session: Session | undefined;
  #work: Work | undefined;
  #problem: ((t: Text) => string) | undefined;
  /** Counts loads, so that one that has been overtaken gives way. */
  #loads = 0;

  override connectedCallback(): void {
    super.connectedCallback();
    if (this.hasUpdated) void this.#load();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#loads++;
    const session = this.#session;
    if (!session) return;
    const { playground, floor } = session;
    this.#work = session.attempt(() => ({
      history: playground.save(),
      position: playground.position,
      floor,
    }));
    this.#close();
    // Drawing now takes the freed session away from the components before they can reconnect.
    this.performUpdate();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("lessonId")) {
      this.#close();
      this.#work = undefined;
    }
    if (changed.has("lessonId") || changed.has("lang")) void this.#load();
  }

  protected override render(): unknown {
    const t = texts.in(langOf(this.lang), this);
    const [lesson, session] = [this.#lesson, this.#session];
    if (this.#problem) return html`<p class="card" role="alert">${this.#problem(t)}</p>`;
    return lesson && session ? keyed(session, this.#layout(t, lesson, session)) : nothing;
  }

  #layout(t: Text, lesson: Lesson, session: Session): TemplateResult {
    const toPrompt = () => this.#workspace?.focusPrompt();
    const toProduction = () => this.#openProduction()?.querySelector("summary")?.focus();
    return html`
      <div class="lesson">
        <div class="brief">
          <div class="card stack">
            <slot name="above"></slot>
            <h2>${lesson.title}</h2>
            ${lesson.situation.map((paragraph) => html`<p>${prose(paragraph)}</p>`)}
          </div>
          <div class="card">
            <pel-prediction .session=${session} .lesson=${lesson} @finished=${toPrompt}></pel-prediction>
          </div>
        </div>
        <pel-workspace .session=${session} ?fill=${this.fill}>
          <pel-goals slot="intro" .session=${session} .lesson=${lesson} @undone=${toPrompt} @pel-lesson-passed=${this.#openProduction}>
            <button class="link" @click=${toProduction}>${t.production}</button>
            <slot name="next"></slot>
          </pel-goals>
        </pel-workspace>
        <div class="after stack">
          <details class="card production">
            <summary>${t.production}</summary>
            <ul class="stack">${lesson.production.map((advice) => html`<li>${prose(advice)}</li>`)}</ul>
          </details>
          <details class="card">
            <summary>${t.setup}</summary>
            <div class="stack"><pre class="code">${scriptLines(lesson.setup)}</pre></div>
          </details>
          <details class="card">
            <summary>${t.solutions}</summary>
            <div class="stack">
              <p class="muted">${t.fillsPrompt}</p>
              ${[lesson.solution, ...lesson.alternatives].map((script, index) => this.#route(t.route(index + 1), script))}
            </div>
          </details>
        </div>
      </div>`;
  }

  #route(name: string, script: string): TemplateResult {
    const line = (line: string) =>
      html`<button class="quiet mono" @click=${() => this.#workspace?.fillPrompt(line)}>${line}</button>`;
    return html`<div class="route"><h3>${name}</h3>${script.split("\n").map(line)}</div>`;
  }

  get #workspace(): WorkspaceElement | null {
    return this.renderRoot.querySelector<WorkspaceElement>("pel-workspace");
  }

  #openProduction(): HTMLDetailsElement | null {
    const details = this.renderRoot.querySelector<HTMLDetailsElement>(".production");
    if (details) details.open = true;
    return details;
  }

  /** Loads the lesson in the current language, and starts a session unless there is one. */
  async #load(): Promise<void> {
    const load = ++this.#loads;
    const [id, lang] = [this.lessonId, langOf(this.lang)];
    try {
      const [lessons] = await Promise.all([loadLessons(lang), loadTranslations(lang)]);
      if (load !== this.#loads || !this.isConnected) return;
      const lesson = lessons.find((lesson) => lesson.id === id);
      await this.#session?.setLang(lang);
      const fresh = lesson && !this.#session ? await this.#start(lesson) : undefined;
      if (load !== this.#loads) return fresh?.free();
      this.#session ??= fresh;
      this.#lesson = lesson;
      this.#problem = lesson ? undefined : (t) => t.unknown(id);
    } catch (error) {
      if (load === this.#loads) this.#problem = (t) => t.notLoaded((error as Error).message);
    }
    this.requestUpdate();
  }

  async #start({ setup, stream }: Lesson): Promise<Session> {
    const work = this.#work;
    const lang = langOf(this.lang);
    // The judge is a tool, and reads only a playground that lives in the tools' build.
    const playground = await createOn(loadTools, { lang, history: work?.history });
    const session = new Session(playground, lang);
    if (work) playground.seek(work.position);
    else playground.runScript(setup);
    session.floor = work?.floor ?? playground.position;
    session.selectKey(stream);
    return session;
  }

  #close(): void {
    this.#session?.free();
    this.#session = undefined;
    this.requestUpdate();
  }
}

define("pel-lesson", LessonElement);
