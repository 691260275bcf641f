import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { type GoalResult, judge, type Lesson, type Sprung, type Verdict } from "pelscope/lessons";
import { define, SessionElement } from "../components/element.js";
import { icon } from "../components/icons.js";
import { styles } from "../styles/index.js";
import own from "./goals.css?inline";
import shared from "./prose.css?inline";
import { prose } from "./prose.js";
import { type Text, texts } from "./text/index.js";

const LONGEST_LINE = 200;

/** The task, and how each goal stands after every step. Its children show once it is passed. */
export class GoalsElement extends SessionElement {
  static override styles = styles(shared, own);
  static override properties: PropertyDeclarations = { lesson: { attribute: false } };
  declare lesson: Lesson;
  /** The point in the history that was last sent to the judge. */
  #asked = "";
  #verdict: Verdict | undefined;
  /** The command that sprang the verdict's trap. */
  #culprit = "";
  #failure: string | undefined;

  protected override willUpdate(): void {
    const { branch, position } = this.session.overview;
    const point = `${branch} ${position}`;
    if (point === this.#asked) return;
    this.#asked = point;
    void this.#judge(point);
  }

  protected override render(): TemplateResult {
    const { lesson } = this;
    const t = texts.in(this.session.lang, this);
    const { passed, trap, goals } = this.#verdict ?? {};
    const unjudged = (id: string) => ({ id, met: false, done: [], left: [] });
    const results = goals ?? Object.keys(lesson.goals).map(unjudged);
    const met = results.filter((goal) => goal.met).length;
    return html`
      <div class="card stack ${passed ? "passed" : ""}">
        <div class="heading">
          <h3>${t.task}</h3>
          <span class="muted count" role="status">${passed ? t.passed : t.goalsMet(met, results.length)}</span>
        </div>
        <p>${prose(lesson.task)}</p>
        <ul>${results.map((goal, index) => this.#goal(t, goal, index + 1))}</ul>
        ${trap ? this.#trap(t, trap) : nothing}
        ${this.#failure ? html`<p class="note warning" role="alert">${t.notJudged(this.#failure)}</p>` : nothing}
        ${passed ? html`<slot class="heading"></slot>` : nothing}
        <details ?hidden=${passed}><summary>${t.hint}</summary><p>${prose(lesson.hint)}</p></details>
      </div>`;
  }

  #goal(t: Text, { id, met, done, left }: GoalResult, number: number): TemplateResult {
    const entry = (entry: string) =>
      html` <span class="pill acknowledged">${icon("acknowledged")}${entry}</span>`;
    const partly = done.length > 0 && left.length > 0;
    return html`
      <li class=${met ? "met" : ""}>
        <span class="badge" aria-hidden="true">${met ? icon("acknowledged") : number}</span>
        <p>
          <span class="unseen">${met ? t.met : t.open}</span>
          ${prose(this.lesson.goals[id])}
          ${partly ? html`<span class="parts">${done.map(entry)} <span class="pill unread">${t.open} ${left.join(", ")}</span></span>` : nothing}
        </p>
      </li>`;
  }

  #trap(t: Text, { id, step }: Sprung): TemplateResult {
    const goBack = () => {
      this.session.seek(step);
      this.dispatchEvent(new Event("undone"));
    };
    return html`
      <div class="trap" role="alert">
        <p class="mono">${icon("dangling")} ${this.#culprit}</p>
        <p>${prose(this.lesson.traps[id])}</p>
        <button @click=${goBack}>${t.goBack}</button>
      </div>`;
  }

  async #judge(point: string): Promise<void> {
    const outcome = await judge(this.lesson, this.session.playground).catch(
      (error: Error) => error,
    );
    if (point !== this.#asked || !this.isConnected) {
      if (!this.isConnected) this.#asked = "";
      return;
    }
    const wasPassed = this.#verdict?.passed;
    this.#failure = outcome instanceof Error ? outcome.message : undefined;
    this.#verdict = outcome instanceof Error ? undefined : outcome;
    const { trap, passed } = this.#verdict ?? {};
    const line =
      (trap && this.session.attempt(() => this.session.playground.step(trap.step).line)) ?? "";
    this.#culprit = line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line;
    this.requestUpdate();
    if (passed && !wasPassed) {
      const detail = { id: this.lesson.id };
      this.dispatchEvent(
        new CustomEvent("pel-lesson-passed", { detail, bubbles: true, composed: true }),
      );
    }
  }
}

define("pel-goals", GoalsElement);
