import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { judge, type Lesson, type Sprung, type Verdict } from "pelscope/lessons";
import { define, SessionElement } from "../components/element.js";
import { icon } from "../components/icons.js";
import { styles } from "../styles/index.js";
import own from "./goals.css?inline";
import shared from "./prose.css?inline";
import { prose } from "./prose.js";
import { type Text, texts } from "./text/index.js";

const LONGEST_LINE = 200;

/**
 * Judges the lesson after every step, and fires `judged` with the verdict. It stands beside the
 * prompt, so that a trap or a pass is seen where it was typed. Its children show after a pass.
 */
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
    const { branch, position, now } = this.session.overview;
    const point = `${branch} ${position} ${now}`;
    if (point === this.#asked) return;
    this.#asked = point;
    void this.#judge(point);
  }

  protected override render(): TemplateResult {
    const t = texts.in(this.session.lang, this);
    const { passed, trap, goals = [] } = this.#verdict ?? {};
    const met = goals.filter((goal) => goal.met).length;
    const status = passed ? t.passed : t.goalsMet(met, Object.keys(this.lesson.goals).length);
    return html`
      <div class="heading ${passed ? "passed" : "muted"}" ?hidden=${Boolean(trap)}>
        <span role="status">${passed ? icon("acknowledged") : nothing} ${status}</span>
        ${passed ? html`<slot></slot>` : nothing}
      </div>
      ${trap ? this.#trap(t, trap) : nothing}
      ${this.#failure ? html`<p class="trap" role="alert">${t.notJudged(this.#failure)}</p>` : nothing}`;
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
    this.dispatchEvent(new CustomEvent("judged", { detail: this.#verdict }));
    if (passed && !wasPassed) {
      const detail = { id: this.lesson.id };
      this.dispatchEvent(
        new CustomEvent("pel-lesson-passed", { detail, bubbles: true, composed: true }),
      );
    }
  }
}

define("pel-goals", GoalsElement);
