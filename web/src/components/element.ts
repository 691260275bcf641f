import { LitElement, type PropertyDeclarations, type PropertyValues } from "lit";
import type { Change, Model } from "./model.js";
import type { Session } from "./session.js";
import { type Text, texts } from "./text/index.js";

/** Defines a tag once, so that loading the script twice is harmless. */
export function define(tag: string, element: CustomElementConstructor): void {
  if (!customElements.get(tag)) customElements.define(tag, element);
}

/** An element that is drawn again whenever its `session` changes, and not until it has one. */
export class SessionElement<Source extends Model = Session> extends LitElement {
  static override properties: PropertyDeclarations = { session: { attribute: false } };
  declare session: Source;
  #unsubscribe: (() => void) | undefined;

  /** The components' own text. */
  protected get t(): Text {
    return texts.in(this.session.lang, this);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate("session", null);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#unsubscribe?.();
  }

  protected sessionChanged(_change: Change): void {
    this.requestUpdate();
  }

  protected override shouldUpdate(changed: PropertyValues): boolean {
    if (!this.isConnected) return false;
    if (changed.has("session")) {
      this.#unsubscribe?.();
      this.#unsubscribe = this.session?.subscribe((change) => this.sessionChanged(change));
    }
    return this.session !== undefined && !this.session.trapped;
  }

  /** Drawing reads the engine, so what it throws is reported like any other call. */
  protected override performUpdate(): void {
    if (this.session && !this.session.trapped) this.session.attempt(() => super.performUpdate());
    else super.performUpdate();
  }
}
