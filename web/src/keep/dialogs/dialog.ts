import { html, LitElement, nothing, type TemplateResult } from "lit";
import { iconButton } from "../../components/icons.js";
import { styles } from "../../styles/index.js";
import type { DialogName } from "../index.js";
import type { Keeper } from "../keeper.js";
import { messageOf } from "../page.js";
import own from "./dialog.css?inline";
import { type Text, texts } from "./text/index.js";

/** A modal dialog with a title, a close button and a place for what went wrong. */
export abstract class Dialog extends LitElement {
  static override styles = styles(own);
  protected readonly keeper: Keeper;
  protected readonly goTo: (name: DialogName) => void;
  protected problem: string | undefined;
  #copied: { name: string; done: boolean } | undefined;

  protected abstract readonly name: DialogName;
  protected abstract body(): TemplateResult;

  constructor(keeper: Keeper, goTo: (name: DialogName) => void) {
    super();
    this.keeper = keeper;
    this.goTo = goTo;
  }

  get isOpen(): boolean {
    return this.#dialog?.open ?? false;
  }

  async show(): Promise<void> {
    await texts.load(this.keeper.page.session.lang);
    this.problem = this.#copied = undefined;
    const preparing = this.attempt(() => this.prepare());
    await this.updateComplete;
    this.#dialog?.showModal();
    await preparing;
  }

  /** Deals with a file that is dropped while the dialog is open, if it has its own use for one. */
  takeFile(_file: File): Promise<void> | undefined {
    this.close();
    return undefined;
  }

  protected get text(): Text {
    return texts.in(this.keeper.page.session.lang, this);
  }

  /** Runs each time that the dialog opens. */
  protected async prepare(): Promise<void> {}

  protected close(): void {
    this.#dialog?.close();
  }

  /** Draws before and after `work`, and shows what it throws. */
  protected async attempt(work: () => Promise<unknown>): Promise<void> {
    this.problem = undefined;
    this.requestUpdate();
    try {
      await work();
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) this.keeper.page.session.report(error);
      this.problem = messageOf(error);
    }
    this.requestUpdate();
  }

  protected override render(): TemplateResult {
    const { text } = this;
    return html`
      <dialog class="card" aria-labelledby="title">
        <div class="head">
          <h2 id="title">${text[this.name].title}</h2>
          ${iconButton("close", text.close, () => this.close())}
        </div>
        ${this.body()}
      </dialog>`;
  }

  protected problemView(): TemplateResult {
    return html`<div role="alert">${this.problem ? html`<p class="note warning">${this.problem}</p>` : nothing}</div>`;
  }

  /** A text to take away, with its Copy button. */
  protected copyable(name: string, value: string, rows: number, look = ""): TemplateResult {
    const { text } = this;
    const copy = async ({ currentTarget }: Event) => {
      (currentTarget as Element).parentElement?.querySelector("textarea")?.select();
      try {
        await navigator.clipboard.writeText(value);
        this.#copied = { name, done: true };
      } catch {
        this.#copied = { name, done: false };
      }
      this.requestUpdate();
    };
    const copied = this.#copied?.name === name ? this.#copied : undefined;
    return html`
      <div class="copyable">
        <textarea class="field mono" readonly wrap="off" rows=${rows} aria-label=${name}
          .value=${value}></textarea>
        <button class=${look} aria-label=${text.copyThe(name)} @click=${copy}>${text.copy}</button>
        <span class="muted" role="status">${copied && (copied.done ? text.copied : text.copyByHand)}</span>
      </div>`;
  }

  /** A button that asks for a file. */
  protected chooser(label: string, take: (file: File) => void, look = ""): TemplateResult {
    const chosen = ({ target }: Event) => {
      const input = target as HTMLInputElement;
      const file = input.files?.[0];
      input.value = "";
      if (file) take(file);
    };
    const ask = () => this.renderRoot.querySelector<HTMLElement>("[type=file]")?.click();
    return html`<button class=${look}
      @click=${ask}>${label}</button><input type="file" hidden @change=${chosen} />`;
  }

  get #dialog(): HTMLDialogElement | null {
    return this.renderRoot?.querySelector("dialog") ?? null;
  }
}
