import type { ReactiveControllerHost } from "lit";
import type { Lang } from "pelscope";

const known: Translations<unknown>[] = [];

/** One feature's text in each language. Chinese is downloaded only when it is asked for. */
export class Translations<Text> {
  readonly #english: Text;
  readonly #importChinese: () => Promise<{ default: Text }>;
  #chinese: Text | undefined;

  constructor(english: Text, importChinese: () => Promise<{ default: NoInfer<Text> }>) {
    this.#english = english;
    this.#importChinese = importChinese;
    known.push(this);
  }

  /** English stands in until the language has arrived; `host` is then drawn again. */
  in(lang: Lang, host?: ReactiveControllerHost): Text {
    if (lang === "en") return this.#english;
    if (!this.#chinese && host) void this.load(lang).then(() => host.requestUpdate());
    return this.#chinese ?? this.#english;
  }

  async load(lang: Lang): Promise<void> {
    if (lang !== "en") this.#chinese ??= (await this.#importChinese()).default;
  }
}

/** Loads a language for every feature that has been imported so far. */
export async function loadTranslations(lang: Lang): Promise<void> {
  await Promise.all(known.map((translations) => translations.load(lang)));
}

/** The language for a tag such as `navigator.language` or a `lang` attribute. */
export function langOf(tag: string | null | undefined): Lang {
  return /^zh\b/i.test(tag ?? "") ? "zh-CN" : "en";
}
