import {
  html,
  LitElement,
  nothing,
  type PropertyDeclarations,
  type PropertyValues,
  render,
  type TemplateResult,
} from "lit";
import type { Lang } from "pelscope";
import { type Lesson, lessons, loadLessons } from "pelscope/lessons";
import { define } from "../components/element.js";
import { icon } from "../components/icons.js";
import { styles } from "../styles/index.js";
import own from "./index.css?inline";
import { LessonElement } from "./lesson.js";
import { serverNeeded } from "./parts.js";
import { markDone, type Progress, readProgress } from "./progress.js";
import shared from "./prose.css?inline";
import { prose } from "./prose.js";
import { type Text, texts } from "./text/index.js";

const linkTo = ({ id }: Lesson): string => `#lessons/${id}`;

/** The Lessons tab: the list with its progress, or the lesson that `route` names. */
export class LessonsElement extends LitElement {
  static override styles = styles(shared, own);
  static override properties: PropertyDeclarations = { language: {}, route: {} };
  declare language: Lang;
  declare route: string;
  #lessons = lessons;
  /** A lesson keeps the learner's work in its element, so each element is kept too. */
  readonly #opened = new Map<string, LessonElement>();
  readonly #redraw = (): void => this.requestUpdate();

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener("storage", this.#redraw);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener("storage", this.#redraw);
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("language")) void this.#translate(this.language);
  }

  protected override render(): TemplateResult {
    const t = texts.in(this.language, this);
    const progress = readProgress(lessons.map(({ id }) => id));
    const index = lessons.findIndex(({ id }) => id === this.route);
    return html`
      <div class="stack page" tabindex="-1" @pel-lesson-passed=${this.#passed}>
        ${progress.problem ? html`<p class="note warning">${t.storage[progress.problem]}</p>` : nothing}
        ${index < 0 ? this.#list(t, progress) : this.#lesson(t, index, progress)}
      </div>`;
  }

  protected override updated(changed: PropertyValues): void {
    // The link that was followed is gone, and would take the focus with it.
    if (changed.get("route") === undefined || !this.checkVisibility()) return;
    this.renderRoot.querySelector<HTMLElement>(".page")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  #list(t: Text, { done }: Progress): TemplateResult {
    const all = this.#lessons;
    const upcoming = all.findIndex(({ id }) => !done.has(id));
    const card = (lesson: Lesson, index: number) => html`
      <li>
        <a class="card ${done.has(lesson.id) ? "met" : ""}" href=${linkTo(lesson)}>
          <span class="badge">${done.has(lesson.id) ? icon("acknowledged") : index + 1}</span>
          <div>
            <h3>${lesson.title}</h3>
            <p class="muted">${prose(lesson.summary)}</p>
            ${lesson.servers.includes("valkey-9.1") ? nothing : html`<p class="muted server">${serverNeeded(t, lesson)}</p>`}
            ${done.has(lesson.id) ? html`<span class="unseen">${t.done}</span>` : nothing}
          </div>
        </a>
      </li>`;
    return html`
      <div class="list stack">
        ${this.route ? html`<p class="note warning" role="alert">${t.unknown(this.route)}</p>` : nothing}
        <h2>${t.lessons}</h2>
        <p class="muted">${t.intro}</p>
        <div class="row">
          ${
            all[upcoming]
              ? html`<a class="primary"
            href=${linkTo(all[upcoming])}>${done.size ? t.resume(upcoming + 1) : t.start}</a>`
              : nothing
          }
          <label class="row muted"><progress max=${all.length}
            value=${done.size}></progress>${t.progress(done.size, all.length)}</label>
        </div>
        <ol>${all.map(card)}</ol>
      </div>`;
  }

  #lesson(t: Text, index: number, { done }: Progress): LessonElement {
    const next = lessons[index + 1];
    const element = this.#opened.get(this.route) ?? new LessonElement();
    this.#opened.set(this.route, element);
    render(
      html`
        <div slot="above" class="heading">
          <a href="#lessons">${icon("back")}${t.allLessons}</a>
          <span class="muted">
            ${done.has(this.route) ? html`<span class="pill acknowledged">${icon("acknowledged")}${t.done}</span>` : nothing}
            ${t.place(index + 1, lessons.length)}
          </span>
        </div>
        <a slot="next" class="primary"
          href=${next ? linkTo(next) : "#lessons"}>${next ? t.next : t.allLessons}</a>`,
      element,
    );
    return Object.assign(element, { lessonId: this.route, lang: this.language, fill: true });
  }

  #passed({ detail }: CustomEvent<{ id: string }>): void {
    markDone(detail.id);
    this.requestUpdate();
  }

  async #translate(language: Lang): Promise<void> {
    const translated = await loadLessons(language);
    if (language !== this.language) return;
    this.#lessons = translated;
    this.requestUpdate();
  }
}

define("pel-lessons", LessonsElement);
