import { html, LitElement, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import type { Lang } from "pelscope";

import { define } from "../components/element.js";
import { styles } from "../styles/index.js";
import type { Dialog } from "./dialogs/dialog.js";
import own from "./index.css?inline";
import type { Keeper } from "./keeper.js";
import { openFile } from "./open-file.js";
import { texts } from "./text/index.js";

export type DialogName = "load" | "open" | "export" | "share";

/** The header's buttons for loading, opening, exporting and sharing, and a drop anywhere. */
export class KeepElement extends LitElement {
  static override styles = styles(own);
  static override properties: PropertyDeclarations = {
    keeper: { attribute: false },
    language: { attribute: false },
    workShown: { attribute: false },
  };
  declare keeper: Keeper;
  declare language: Lang;
  /** Elsewhere, Export and Share would give away work that is not on screen. */
  declare workShown: boolean;

  /** Each stays once it is made, so that closing one loses nothing that was typed. */
  readonly #dialogs = new Map<DialogName, Dialog>();
  #dragging = false;

  protected override firstUpdated(): void {
    addEventListener("dragover", (event) => this.#drag(event, true));
    addEventListener("dragleave", (event) => this.#drag(event, event.relatedTarget !== null));
    addEventListener("drop", (event) => {
      this.#drag(event, false);
      const file = event.dataTransfer?.files[0];
      if (file) void (this.#shown?.takeFile(file) ?? openFile(this.keeper, file));
    });
  }

  protected override render(): TemplateResult {
    const text = texts.in(this.language, this);
    const button = (name: DialogName, look: string) =>
      html`<button class="${look} ${name}" aria-haspopup="dialog"
        @click=${() => this.#show(name)}>${text.buttons[name]}</button>`;
    return html`
      ${button("load", "quiet")}${button("open", "quiet")}
      ${this.workShown ? [button("export", "quiet"), button("share", "primary")] : nothing}
      ${this.#dragging && !this.#shown ? html`<div class="drop"><p class="card">${text.file.drop}</p></div>` : nothing}
      ${[...this.#dialogs.values()]}`;
  }

  get #shown(): Dialog | undefined {
    return [...this.#dialogs.values()].find((dialog) => dialog.isOpen);
  }

  #drag(event: DragEvent, over: boolean): void {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    this.#dragging = over;
    this.requestUpdate();
  }

  async #show(name: DialogName): Promise<void> {
    let create: typeof import("./dialogs/index.js").createDialog;
    try {
      create = (await import("./dialogs/index.js")).createDialog;
    } catch {
      return this.keeper.page.say({ text: texts.in(this.language).dialogFailed, warning: true });
    }
    const dialog = this.#dialogs.get(name) ?? create(name, this.keeper, (to) => this.#show(to));
    this.#dialogs.set(name, dialog);
    this.requestUpdate();
    await this.updateComplete;
    await dialog.show();
  }
}

define("pel-keep", KeepElement);
