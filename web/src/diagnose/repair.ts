import { html, nothing, type TemplateResult } from "lit";
import type { Playground } from "pelscope";

import type { RepairLog } from "../../../pkg/wasm/core/core.js";
import type { RepairVerdict } from "../../../pkg/wasm/types.js";
import { define } from "../components/element.js";
import { download } from "../keep/files.js";
import { CheckPanel } from "./panel.js";

/** The commands since the load that changed something, to take to the real server. */
export class RepairElement extends CheckPanel<RepairVerdict> {
  /** It remembers how far it has followed this playground's steps. */
  #followed: { playground: Playground; log: RepairLog } | undefined;
  #copying: "copied" | "notCopied" | undefined;

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#forget();
  }

  protected check(): RepairVerdict | null {
    const { playground, lang } = this.session;
    if (this.#followed?.playground !== playground) this.#forget();
    this.#followed ??= { playground, log: this.engine.repairLog() };
    this.#copying = undefined;
    return this.#followed.log.follow(this.engine, lang);
  }

  protected override render(): unknown {
    if (!this.result) return nothing;
    const { text } = this;
    const { commands, refusal } = this.result;
    const buttons = html`
      <span class="muted">${text.commands(commands)}</span>
      <div class="buttons">
        <button @click=${this.#download}>${text.download}</button>
        <button class="primary" @click=${this.#copy}>${text.copy}</button>
      </div>`;
    return html`
      <section class="card repair" aria-label=${text.repair}>
        <div class="head"><h2>${text.repair}</h2>${commands ? buttons : nothing}</div>
        <div role="status">
          ${refusal ? html`<p class="note warning">${refusal}</p>` : this.#verdict(this.result)}
        </div>
      </section>`;
  }

  #verdict({ commands, effects, losesWork }: RepairVerdict): TemplateResult {
    const { text } = this;
    if (!commands) return html`<p class="muted">${text.noRepair}</p>`;
    return html`
      <p>
        <span class="pill ${losesWork ? "lost" : "acknowledged"}">${losesWork ? text.loses : text.safe}</span>
        ${effects.join(" ")}
      </p>
      <p class="muted">${this.#copying ? text[this.#copying] : text.howToRun}</p>`;
  }

  /** As of now, since the card may be a moment behind. */
  #script(): string | undefined {
    this.checkNow();
    const lines = this.result?.commands ? this.#followed?.log.lines() : undefined;
    return lines && `${lines.join("\n")}\n`;
  }

  #download(): void {
    const script = this.#script();
    if (script) download("repair.redis", [script]);
  }

  async #copy(): Promise<void> {
    const script = this.#script();
    if (!script) return;
    try {
      await navigator.clipboard.writeText(script);
      this.#copying = "copied";
    } catch {
      this.#copying = "notCopied";
    }
    this.requestUpdate();
  }

  #forget(): void {
    this.session.attempt(() => this.#followed?.log.free());
    this.#followed = undefined;
  }
}

define("pel-repair", RepairElement);
