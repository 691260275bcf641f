import type { PropertyValues } from "lit";
import { Playground } from "pelscope/playground";
import { SessionElement } from "../components/element.js";
import { styles } from "../styles/index.js";
import own from "./panel.css?inline";
import { type Text, texts } from "./text/index.js";

/** A check reads every pending entry, so it waits until the change has been drawn. */
const PAUSE_MS = 120;

/** A card that shows the result of a check on the loaded stream. */
export abstract class CheckPanel<Result> extends SessionElement {
  static override styles = styles(own);
  protected result: Result | null = null;
  #timer: ReturnType<typeof setTimeout> | undefined;

  protected abstract check(): Result | null;

  protected get text(): Text {
    return texts.in(this.session.lang, this);
  }

  protected get engine(): ReturnType<typeof Playground.engineOf> {
    return Playground.engineOf(this.session.playground);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  protected override sessionChanged(): void {
    this.#timer ??= setTimeout(() => this.checkNow(), PAUSE_MS);
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has("session")) this.sessionChanged();
  }

  protected checkNow(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.result = this.session.attempt(() => this.check()) ?? null;
    this.requestUpdate();
  }
}
