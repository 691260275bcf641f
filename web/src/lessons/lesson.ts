import {
  html,
  LitElement,
  nothing,
  type PropertyDeclarations,
  type PropertyValues,
  type TemplateResult,
} from "lit";
import { keyed } from "lit/directives/keyed.js";
import { type Lesson, loadLessons, type Verdict } from "pelscope/lessons";
import { createOn } from "../../../pkg/src/create.js";
import { loadTools } from "../../../pkg/src/load-tools.js";
import "../components/console.js";
import type { ConsoleElement } from "../components/console.js";
import { define } from "../components/element.js";
import { Session } from "../components/session.js";
import { langOf, loadTranslations } from "../components/translations.js";
import "../components/more-panels.js";
import "../components/workspace.js";

import { styles } from "../styles/index.js";
import "./goals.js";
import own from "./lesson.css?inline";
import { further, serverNeeded, task } from "./parts.js";
import "./prediction.js";
import type { Quiz } from "./prediction.js";
import shared from "./prose.css?inline";
import { prose } from "./prose.js";
import { type Text, texts } from "./text/index.js";

const PANELS = "scene pending consumers diagram stream life timeline clock";
const STAGES = ["story", "predict", "task"] as const;
type Stage = (typeof STAGES)[number];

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
  /** Makes the lesson as tall as the window, where there is room. */
  declare fill: boolean;
  #lesson: Lesson | undefined;
  #session: Session | undefined;
  #work: Work | undefined;
  #stage: Stage = "story";
  #quiz: Quiz = { index: 0, answers: [] };
  #verdict: Verdict | undefined;
  /** The history's position at the last verdict. */
  #position: number | undefined;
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
      this.#verdict = undefined;
      this.#position = undefined;
      this.#stage = "story";
      this.#quiz = { index: 0, answers: [] };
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
    const stageButton = (stage: Stage) => html`
      <button aria-current=${stage === this.#stage ? "step" : nothing}
        @click=${() => this.#show(stage)}>${t.stages[stage]}</button>`;
    const toPrompt = () => this.#console?.focusPrompt();
    const toProduction = () => this.#openProduction()?.querySelector("summary")?.focus();
    return html`
      <div class="lesson ${this.#stage}">
        <div class="text">
          <div class="brief card stack">
            <slot name="above"></slot>
            <h2>${lesson.title}</h2>
            <div class="stages" role="group" aria-label=${t.stagesLabel}>${STAGES.map(stageButton)}</div>
            <div class="stage stack" tabindex="-1">${this.#content(t, lesson, session)}</div>
          </div>
          <div class="after stack">${further(t, lesson, (line) => this.#console?.fillPrompt(line))}</div>
        </div>
        <pel-console .session=${session}>
          <pel-goals
            slot="guide"
            .session=${session}
            .lesson=${lesson}
            @judged=${this.#judged}
            @undone=${toPrompt}
            @pel-lesson-passed=${this.#openProduction}
          >
            <button class="link" @click=${toProduction}>${t.production}</button>
            <slot name="next"></slot>
          </pel-goals>
        </pel-console>
        <pel-workspace .session=${session} panels=${PANELS}></pel-workspace>
      </div>`;
  }

  #content(t: Text, lesson: Lesson, session: Session): TemplateResult {
    switch (this.#stage) {
      case "story":
        return html`
          ${lesson.situation.map((paragraph) => html`<p>${prose(paragraph)}</p>`)}
          <p class="muted">${serverNeeded(t, lesson)}</p>
          <button class="primary" @click=${() => this.#moveOn("predict")}>${t.toPrediction}</button>`;
      case "predict":
        return html`
          <pel-prediction .session=${session} .lesson=${lesson} .quiz=${this.#quiz}
            @finished=${() => this.#moveOn("task")}></pel-prediction>`;
      case "task":
        return task(t, lesson, this.#verdict);
    }
  }

  #show(stage: Stage): void {
    this.#stage = stage;
    this.requestUpdate();
  }

  /** The button that was pressed goes, and would take the focus with it. */
  async #moveOn(stage: Stage): Promise<void> {
    this.#show(stage);
    await this.updateComplete;
    this.renderRoot.querySelector(".brief")?.scrollIntoView({ block: "nearest" });
    if (stage === "task") await this.#console?.focusPrompt();
    else this.renderRoot.querySelector<HTMLElement>(".stage")?.focus();
  }

  /** A learner who starts to type has started the task. */
  async #judged({ detail }: CustomEvent<Verdict | null>): Promise<void> {
    if (!this.#session) return;
    const {
      floor,
      overview: { position },
    } = this.#session;
    const hasMoved = position > (this.#position ?? floor);
    this.#verdict = detail ?? undefined;
    this.#position = position;
    this.#show(hasMoved ? "task" : this.#stage);
    await this.updateComplete;
    // On a phone, what was just drawn can push the task or the prompt off the screen.
    if (hasMoved && this.#console?.matches(":focus-within")) {
      for (const part of [this.renderRoot.querySelector(".stage"), this.#console]) {
        part?.scrollIntoView({ block: "nearest" });
      }
    }
  }

  get #console(): ConsoleElement | null {
    return this.renderRoot.querySelector<ConsoleElement>("pel-console");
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
