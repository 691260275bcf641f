import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import type { Lesson, Prediction } from "pelscope/lessons";
import { define, SessionElement } from "../components/element.js";
import { icon } from "../components/icons.js";
import { styles } from "../styles/index.js";
import own from "./prediction.css?inline";
import shared from "./prose.css?inline";
import { prose, scriptLines } from "./prose.js";
import { type Text, texts } from "./text/index.js";

interface Answer {
  chosen: number;
  reply: string;
}

/** How far a learner has got. The lesson keeps it, since this element comes and goes. */
export interface Quiz {
  index: number;
  answers: Answer[];
}

/** A lesson's questions, one at a time. It fires `finished` when the learner moves on. */
export class PredictionElement extends SessionElement {
  static override styles = styles(shared, own);
  static override properties: PropertyDeclarations = {
    lesson: { attribute: false },
    quiz: { attribute: false },
  };
  declare lesson: Lesson;
  declare quiz: Quiz;

  protected override render(): unknown {
    const t = texts.in(this.session.lang, this);
    const { predictions } = this.lesson;
    const prediction = predictions[this.quiz.index];
    if (!prediction) return nothing;
    const answer = this.quiz.answers[this.quiz.index];
    return html`
      <div class="stack">
        ${predictions.length > 1 ? html`<p class="muted">${t.question(this.quiz.index + 1, predictions.length)}</p>` : nothing}
        <p id="question" tabindex="-1">${prose(prediction.question)}</p>
        <pre class="code">${scriptLines(prediction.script)}</pre>
        <div class="options" role="group" aria-labelledby="question">
          ${prediction.options.map((_, option) => this.#option(t, prediction, option, answer))}
        </div>
      </div>
      <div role="status">
        ${
          answer
            ? html`<p class="because">
          <strong>${answer.chosen === prediction.answer ? t.right : t.wrong}</strong>
          ${prose(prediction.because)}</p>`
            : nothing
        }
      </div>
      ${answer ? this.#outcome(t, answer) : nothing}`;
  }

  #option(t: Text, prediction: Prediction, option: number, answer?: Answer): TemplateResult {
    const right = answer && option === prediction.answer;
    const wrong = !right && option === answer?.chosen;
    const said = right ? t.rightAnswer : t.yourAnswer;
    return html`
      <button class=${right ? "met" : wrong ? "wrong" : ""} aria-disabled=${answer !== undefined}
        @click=${() => answer ?? this.#choose(prediction, option)}>
        <span class="badge">${right ? icon("acknowledged") : wrong ? icon("close") : nothing}</span>
        <span>${prose(prediction.options[option])}</span>
        ${right || wrong ? html`<span class="unseen">(${said})</span>` : nothing}
      </button>`;
  }

  #outcome(t: Text, { reply }: Answer): TemplateResult {
    const index = this.quiz.index;
    const more = index + 1 < this.lesson.predictions.length;
    const onward = () => (more ? this.#show(index + 1) : this.dispatchEvent(new Event("finished")));
    return html`
      <div class="stack outcome">
        <pre class="code"><span class="muted">${t.lastReply}</span>${reply}</pre>
        <div class="heading">
          <button class="primary" @click=${onward}>${more ? t.nextQuestion : t.toTask}</button>
          ${
            index
              ? html`<button class="link"
            @click=${() => this.#show(index - 1)}>${t.earlierQuestion}</button>`
              : nothing
          }
        </div>
      </div>`;
  }

  /** The commands run on a fork of the set-up, so they spoil nothing of the learner's. */
  #choose({ script }: Prediction, chosen: number): void {
    const { session } = this;
    session.attempt(() => {
      const fork = session.playground.fork();
      fork.seek(session.floor);
      const reply = fork.runScript(script).at(-1)?.text ?? "";
      fork.free();
      this.quiz.answers[this.quiz.index] = { chosen, reply };
    });
    this.requestUpdate();
  }

  #show(index: number): void {
    this.quiz.index = index;
    this.requestUpdate();
    this.renderRoot.querySelector<HTMLElement>("#question")?.focus();
  }
}

define("pel-prediction", PredictionElement);
