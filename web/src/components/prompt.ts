import { html, type PropertyDeclarations, type TemplateResult } from "lit";
import type { Assistance } from "pelscope";
import { styles } from "../styles/index.js";
import { define, SessionElement } from "./element.js";
import { iconButton } from "./icons.js";
import type { Change, Model } from "./model.js";
import own from "./prompt.css?inline";

const CANDIDATES_SHOWN = 12;
const RECALLED = 200;
/** A longer paste would make the field sluggish, so it runs at once. */
const LONGEST_EDITED = 50_000;
/** Chromium may take seconds to insert more, since it does so line by line. */
const LONGEST_INSERTED = 2000;
/** What Safari reports for the Enter that ends a composition, after `isComposing` is over. */
const IME_KEY = 229;

/** Enter, unless it belongs to an input method or asks for a new line. */
export function submits(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !composing(event);
}

function composing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY;
}

/** The command line, with syntax hints, Tab completion and recall of earlier input. */
export class PromptElement extends SessionElement<Model> {
  static override styles = styles(own);
  static override properties: PropertyDeclarations = { label: {}, earlier: { attribute: false } };
  /** What stands before the `>`. */
  declare label: string | undefined;
  /** Lines to recall that were not typed here. */
  declare earlier: string[] | undefined;
  #typed: string[] = [];
  #recall: { lines: string[]; index: number } | undefined;
  #help: Assistance | undefined;
  /** The candidate that Tab last put in. */
  #chosen = -1;

  /** Replaces what is in the field. */
  async fill(text: string): Promise<void> {
    await this.updateComplete;
    this.#set(text);
  }

  override focus(): void {
    this.#field?.focus({ preventScroll: true });
  }

  protected override sessionChanged({ type }: Change): void {
    if (type !== "tick") this.requestUpdate();
  }

  protected override render(): TemplateResult {
    const { t } = this;
    const text = this.#field?.value ?? "";
    const { hint = "", candidates = [] } = this.#help ?? {};
    const first = Math.max(0, this.#chosen - 2);
    const candidate = (word: string, index: number) => html`
      <button
        class="quiet mono"
        tabindex="-1"
        aria-pressed=${first + index === this.#chosen}
        @click=${() => this.#accept(word)}
      >${word}</button>`;
    const ghost = this.#chosen < 0 && hint ? (/\s$/.test(text) ? "" : " ") + hint.trimStart() : " ";
    return html`
      <div class="box">
        <span class="mono muted label"><span class="clip">${this.label}</span>&gt;</span>
        <div class="editor mono">
          <div class="mirror" aria-hidden="true"><span>${text}</span>${ghost}</div>
          <textarea
            rows="1"
            aria-label=${t.command}
            aria-describedby="help"
            placeholder=${t.placeholder}
            spellcheck="false"
            autocomplete="off"
            autocapitalize="off"
            autocorrect="off"
            enterkeyhint="send"
            @input=${this.#edited}
            @keydown=${this.#keyDown}
            @beforeinput=${this.#inserting}
          ></textarea>
        </div>
        ${iconButton("enter", t.run, () => this.#submit())}
      </div>
      <div id="help" class="muted">
        <span class="unseen">${hint}</span>
        ${candidates.length ? candidates.slice(first, first + CANDIDATES_SHOWN).map(candidate) : t.keys}
      </div>`;
  }

  get #field(): HTMLTextAreaElement | null {
    return this.renderRoot.querySelector("textarea");
  }

  #set(text: string): void {
    if (this.#field) this.#field.value = text;
    this.#help = undefined;
    this.#chosen = -1;
    this.requestUpdate();
  }

  #submit(text = this.#field?.value ?? ""): void {
    if (!text.trim()) return;
    const steps = this.session.run(text);
    // What could not be read stays, to be mended.
    if (!steps || (!steps.length && steps.notices.some(({ failed }) => failed))) return;
    if (text.length <= LONGEST_EDITED) this.#typed = [...this.#typed.slice(-RECALLED), text];
    this.#recall = undefined;
    this.#set("");
  }

  #accept(word: string): void {
    this.#set(`${this.#help?.stem}${word} `);
    this.#edited();
    this.focus();
  }

  #complete({ stem, candidates }: Assistance, field: HTMLTextAreaElement): void {
    this.#chosen = (this.#chosen + 1) % candidates.length;
    const word = candidates[this.#chosen] ?? "";
    if (candidates.length === 1) this.#accept(word);
    else field.value = stem + word;
    this.requestUpdate();
  }

  #step(by: number, draft: string): void {
    const newestFirst = [...(this.earlier ?? []), ...this.#typed].reverse();
    this.#recall ??= { lines: [draft, ...new Set(newestFirst)], index: 0 };
    const line = this.#recall.lines[this.#recall.index + by];
    if (line === undefined) return;
    this.#recall.index += by;
    this.#set(line);
  }

  readonly #edited = (): void => {
    const text = this.#field?.value ?? "";
    this.#help = text.trim() && !text.includes("\n") ? this.session.assist(text) : undefined;
    this.#chosen = -1;
    this.#recall = undefined;
    this.requestUpdate();
  };

  readonly #inserting = (event: InputEvent): void => {
    const field = event.target as HTMLTextAreaElement;
    const text = event.data ?? "";
    if (text.length <= LONGEST_INSERTED) return;
    event.preventDefault();
    if (text.length > LONGEST_EDITED && !field.value) this.#submit(text);
    else field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
    this.#edited();
  };

  readonly #keyDown = (event: KeyboardEvent): void => {
    if (composing(event)) return;
    const field = event.target as HTMLTextAreaElement;
    const { value, selectionStart: caret } = field;
    const key = event.shiftKey ? "" : event.key;
    const browsing = this.#recall !== undefined;
    if (submits(event)) this.#submit();
    else if (key === "Tab" && this.#help?.candidates.length && caret === value.length)
      this.#complete(this.#help, field);
    // Escape puts the candidates away, so that Tab leaves the field.
    else if (key === "Escape" && this.#help) this.#set(value);
    else if (key === "ArrowUp" && (browsing || !value.slice(0, caret).includes("\n")))
      this.#step(1, value);
    else if (key === "ArrowDown" && browsing) this.#step(-1, value);
    else return;
    event.preventDefault();
  };
}

define("pel-prompt", PromptElement);
