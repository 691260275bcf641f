import { html, LitElement, nothing, type TemplateResult } from "lit";
import { createPlayground, type Lang } from "pelscope";
import { writeLinkIfShort } from "../../../pkg/src/link.js";
import page from "../app/app.css?inline";
import { brand, languageAndTheme } from "../app/header.js";
import { preferredLang, remember } from "../app/preferences.js";
import { texts as pageTexts } from "../app/text/index.js";
import { define } from "../components/element.js";
import "../components/more-panels.js";
import { loadTranslations } from "../components/translations.js";
import "../components/workspace.js";
import { saveHistory } from "../keep/files.js";
import "../search/search.js";
import { styles } from "../styles/index.js";
import own from "./live.css?inline";
import { LiveSession } from "./live-session.js";
import { type Text, texts } from "./text/index.js";

/** The page that follows `pelscope listen`. */
export class LiveElement extends LitElement {
  static override styles = styles(page, own);
  #session: LiveSession | undefined;
  #failure: string | undefined;
  #isTooLong = false;

  get #lang(): Lang {
    return this.#session?.lang ?? preferredLang();
  }

  get #text(): Text {
    return texts.in(this.#lang);
  }

  protected override async firstUpdated(): Promise<void> {
    const lang = this.#lang;
    try {
      const [playground] = await Promise.all([createPlayground({ lang }), loadTranslations(lang)]);
      this.#session = new LiveSession(playground, lang);
      this.#session.subscribe(() => this.requestUpdate());
      this.#session.connect("feed");
    } catch (error) {
      this.#failure = String(error);
    }
    this.requestUpdate();
  }

  protected override willUpdate(): void {
    document.documentElement.lang = this.#lang;
    document.title = this.#text.title;
  }

  protected override render(): TemplateResult {
    const session = this.#session;
    const pageText = pageTexts.in(this.#lang);
    const waiting = this.#failure ? `${pageText.engineFailed}: ${this.#failure}` : pageText.loading;
    return html`
      <header>
        ${brand}
        ${session?.url ? html`<code class="address mono">${session.url}</code>` : nothing}
        <div class="tools" ?hidden=${!session}>
          <button class="quiet" @click=${this.#saveFile}>${this.#text.saveFile}</button>
          <button class="quiet" @click=${this.#keep}>${this.#text.openInPlayground}</button>
          ${languageAndTheme(this.#lang, (lang) => this.#setLang(lang))}
        </div>
      </header>
      <main class="playground">
        ${session ? this.#content(session) : html`<p class="waiting muted">${waiting}</p>`}
      </main>`;
  }

  #content(session: LiveSession): TemplateResult {
    const text = this.#text;
    const warning = (sentence: string) => html`<p class="message card warning">${sentence}</p>`;
    return html`
      ${this.#status(session)}
      <div role="alert">
        ${session.link === "lost" ? warning(text.lost) : nothing}
        ${session.recording ? nothing : warning(text.full)}
        ${this.#isTooLong ? warning(text.tooLong) : nothing}
      </div>
      <pel-workspace .session=${session} fill searchable></pel-workspace>`;
  }

  #status(session: LiveSession): TemplateResult {
    const text = this.#text;
    const { following, latestLength } = session;
    const isLive = following && session.link === "open" && session.recording;
    const state = isLive ? text.live : following ? text.notLive : text.paused;
    const whileLive = session.hasTraffic ? text.following : text.empty(session.url);
    const detail = following ? (isLive ? whileLive : "") : text.whilePaused(latestLength);
    return html`
      <div class="status card">
        <strong class=${isLive ? "live" : ""} role="status">${state}</strong>
        <p class="muted">${detail}</p>
        <button class=${following ? "" : "primary"} @click=${() => session.setFollowing(!following)}>
          ${following ? text.pause : text.follow}
        </button>
      </div>`;
  }

  #saveFile(): void {
    if (this.#session) saveHistory([this.#session.playground.save()]);
  }

  async #keep(): Promise<void> {
    if (!this.#session) return;
    const { playground } = this.#session;
    const work = { history: playground.save(), position: playground.position };
    const fragment = await writeLinkIfShort(work);
    if (fragment) open(`index.html#${fragment}`);
    this.#isTooLong = !fragment;
    this.requestUpdate();
  }

  async #setLang(lang: Lang): Promise<void> {
    await this.#session?.setLang(lang);
    remember("lang", lang);
  }
}

define("pel-live", LiveElement);
