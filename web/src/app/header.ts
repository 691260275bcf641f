// The parts of the header that the page and the live page share.
import { html, type TemplateResult } from "lit";
import type { Lang } from "pelscope";
import { switchTheme } from "./preferences.js";
import { texts } from "./text/index.js";

export const brand: TemplateResult = html`
  <h1><svg viewBox="0 0 20 20" aria-hidden="true">
    <circle cx="9" cy="9" r="7" /><path d="m14.5 14.5 4 4M6 7h6M6 11h3.5" />
  </svg>pelscope</h1>`;

export function languageAndTheme(lang: Lang, setLang: (lang: Lang) => unknown): TemplateResult {
  const text = texts.in(lang);
  const other = lang === "en" ? "zh-CN" : "en";
  return html`
    <button class="quiet" lang=${other} @click=${() => setLang(other)}>${text.otherLanguage}</button>
    <button class="quiet square" aria-label=${text.switchTheme} title=${text.switchTheme} @click=${switchTheme}>
      <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6.5" /><path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
      </svg>
    </button>`;
}
