import { html, LitElement, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import { define } from "../components/element.js";
import type { Request } from "../components/events.js";
import { icon, iconButton } from "../components/icons.js";
import { noteView, warningView } from "../components/transcript.js";
import { loadTranslations } from "../components/translations.js";
import "../components/workspace.js";
import { badValues, type Start } from "pelscope/example/rules";
import { styles } from "../styles/index.js";
import own from "./embed.css?inline";
import { Example } from "./example.js";
import { listing, showNext } from "./listing.js";
import { type Context, startOf } from "./start.js";
import { type Text, texts } from "./text/index.js";

const USUAL_PANELS = "console clock stream pending life";
const MORE_PANELS = /consumers|diagram|timeline/;
const NEAR = "200px";
const COPIED_MS = 2000;

export async function createEmbed(context: Context): Promise<Embed> {
  await loadTranslations(context.lang);
  const embed = new Embed(context, await startOf(context));
  try {
    await embed.reset();
  } catch (error) {
    embed.example.free();
    throw error;
  }
  return embed;
}

/** What a loaded `<pel-scope>` shows: the script with its controls, and then the panels. */
export class Embed extends LitElement {
  static override styles = styles(own);
  static override properties: PropertyDeclarations = {
    editing: { state: true },
    copied: { state: true },
  };
  declare editing: boolean;
  declare copied: boolean;
  readonly example: Example;
  readonly #context: Context;
  /** The commands that had run when the listing was last scrolled. */
  #shown: number | undefined;
  #morePanels: Promise<unknown> | undefined;
  readonly #visibility = new IntersectionObserver(
    (entries) => {
      this.example.isSeen = entries[entries.length - 1].isIntersecting;
    },
    { rootMargin: NEAR },
  );

  constructor(context: Context, from: Start) {
    super();
    this.#context = context;
    this.example = new Example(context, from, () => this.requestUpdate());
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#visibility.observe(this.#context.host);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#visibility.disconnect();
  }

  /** Goes back to the author's script, as the page first showed it. */
  async reset(): Promise<void> {
    const { host, restart } = this.#context;
    if (this.example.model.trapped) return restart();
    this.editing = false;
    await this.example.open(host.script, host.hasAttribute("autorun"));
  }

  /** For when the Run button that had the focus has gone. */
  focusControls(): Promise<void> {
    return this.#focus(".controls button");
  }

  protected override render(): TemplateResult {
    const { walk, comparison, compare, model } = this.example;
    const t = texts.in(model.lang, this);
    const panels = this.#context.host.getAttribute("panels") || USUAL_PANELS;
    if (walk.session.entry || MORE_PANELS.test(panels)) {
      this.#morePanels ??= this.#reporting(import("../components/more-panels.js"));
    }
    const stepping = compare === null && !comparison && walk.total > 0;
    // The console lists the commands that have run, so an embed that ran them all need not.
    const isInConsole =
      stepping &&
      walk.done === walk.total &&
      panels.includes("console") &&
      this.#context.host.hasAttribute("autorun");
    const script = walk.author.script && !isInConsole ? listing(t, walk, stepping) : nothing;
    return html`
      <div class="frame card" lang=${model.lang} @pel-compare=${this.#compare}>
        <div class="author">
          ${this.editing ? this.#editor(t) : script}
          <div class="controls">
            <div class="row">
              ${this.editing ? this.#editControls(t) : stepping ? this.#stepControls(t) : this.#closeControl(t)}
            </div>
            ${this.#tools(t)}
          </div>
          ${this.#notes(t)}
        </div>
        ${
          comparison
            ? html`<pel-comparison .session=${comparison}></pel-comparison>`
            : html`<pel-workspace joined .session=${walk.session} .panels=${panels} comparable></pel-workspace>`
        }
      </div>`;
  }

  protected override updated(): void {
    const { done } = this.example.walk;
    if (done !== this.#shown) showNext(this.renderRoot);
    this.#shown = this.editing ? undefined : done;
  }

  #editor(t: Text): TemplateResult {
    const { script } = this.example.walk.author;
    const rows = Math.min(12, script.split("\n").length + 1);
    return html`
      <textarea class="mono" aria-label=${t.script} rows=${rows} spellcheck="false" autocapitalize="off"
        .value=${script} @keydown=${this.#editorKey}></textarea>`;
  }

  #tools(t: Text): TemplateResult {
    const copy = html`
      <button class="quiet" title=${t.copyCommands} aria-live="polite"
        @click=${this.#copy}>${this.copied ? t.copied : t.copy}</button>`;
    return html`
      <div class="row tools">
        ${this.example.walk.total ? copy : nothing}
        <button class="quiet edit" aria-expanded=${this.editing}
          @click=${this.#toggleEditing}>${this.editing ? t.cancel : t.edit}</button>
        <button class="quiet" @click=${this.reset}>${t.reset}</button>
        <a href="#" target="_blank" @pointerenter=${this.#prepareLink} @focus=${this.#prepareLink}
          @click=${this.#openLink}>${t.open}</a>
      </div>`;
  }

  #stepControls(t: Text): TemplateResult {
    const { walk } = this.example;
    const { done, total, session } = walk;
    const more = done < total;
    const begun = session.overview.position > session.floor;
    return html`
      ${iconButton("start", t.toStart, () => session.seek(session.floor), begun)}
      ${iconButton("back", t.back, () => session.undo(), begun)}
      <button class=${more ? "primary" : ""} aria-disabled=${!more}
        @click=${() => walk.goTo(done + 1)}>${icon("play")} ${t.step}</button>
      <button aria-disabled=${!more} @click=${() => walk.goTo(total)}>${t.runAll}</button>
      <span class="muted progress">${t.progress(done, total)}</span>`;
  }

  #editControls(t: Text): TemplateResult {
    return html`<button class="primary" title="Ctrl+Enter"
      @click=${this.#apply}>${icon("play")} ${t.apply}</button>`;
  }

  #closeControl(t: Text): unknown {
    const { example } = this;
    if (example.compare !== null || !example.comparison) return nothing;
    const close = (): void => {
      example.closeComparison();
      void this.#focus(".edit");
    };
    return html`<button class="close" @click=${close}>${icon("back")} ${t.closeComparison}</button>`;
  }

  #notes(t: Text): unknown {
    const { walk, setupFaults, compare, comparison, refusal, model } = this.example;
    const { host } = this.#context;
    const notes = (failed: boolean): TemplateResult[] =>
      walk.author.notices
        .filter((notice) => notice.failed === failed)
        .map(({ line, note }) => noteView({ ...note, text: t.atLine(line, note.text) }));
    const read = notes(false);
    return [
      model.trapped ? warningView(t.trapped) : nothing,
      compare !== null && !comparison
        ? warningView(refusal?.message ?? t.nothingToCompare)
        : nothing,
      host.unknownOptions.map((name) => warningView(t.unknownOption(name))),
      badValues((name) => host.getAttribute(name)).map(({ name, value, choices }) =>
        warningView(t.badValue(name, value, choices.join(", "))),
      ),
      setupFaults.slice(0, 1).map((fault) => warningView(t.setupFailed(fault.text))),
      notes(true),
      read.length
        ? html`<details><summary class="muted">${t.howRead}</summary>${read}</details>`
        : nothing,
    ];
  }

  async #copy(): Promise<void> {
    const write = async () => {
      await navigator.clipboard.writeText(this.example.walk.author.commands);
      this.copied = true;
      setTimeout(() => Object.assign(this, { copied: false }), COPIED_MS);
    };
    // Where the browser refuses, as in another site's iframe, the reader copies from the editor.
    await write().catch(async () => {
      this.editing = true;
      await this.#focus("textarea");
      this.renderRoot.querySelector("textarea")?.select();
    });
  }

  #toggleEditing(): void {
    this.editing = !this.editing;
    void this.#focus(this.editing ? "textarea" : ".edit");
  }

  #editorKey(event: KeyboardEvent): void {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) void this.#apply();
  }

  async #apply(): Promise<void> {
    const script = this.renderRoot.querySelector("textarea")?.value ?? "";
    this.#toggleEditing();
    await this.example.open(script, true);
  }

  async #compare(event: Request<"pel-compare">): Promise<void> {
    event.stopPropagation();
    await this.#reporting(this.example.openComparison(event.detail));
    await this.#focus(".close");
  }

  /** The address is made only when it is about to be needed, by code that loads only then. */
  async #prepareLink(): Promise<string | undefined> {
    const link = await this.#reporting(this.example.link());
    if (link) this.renderRoot.querySelector("a")?.setAttribute("href", link);
    return link;
  }

  async #openLink(event: Event): Promise<void> {
    event.preventDefault();
    const link = await this.#prepareLink();
    if (link) window.open(link, "_blank", "noopener");
  }

  async #reporting<Result>(work: Promise<Result>): Promise<Result | undefined> {
    try {
      return await work;
    } catch (error) {
      this.example.model.report(error as Error);
      return undefined;
    }
  }

  /** For when the reader's own action has taken away the control that had the focus. */
  async #focus(selector: string): Promise<void> {
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(selector)?.focus({ preventScroll: true });
  }
}

define("pel-embed", Embed);
