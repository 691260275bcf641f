import { createPlayground, type Lang } from "pelscope";
import type { Comparison } from "../compare/comparison.js";
import type { Requests } from "../components/events.js";
import type { Change } from "../components/model.js";
import { Session } from "../components/session.js";
import { Comparisons } from "./comparisons.js";
import { EXAMPLE } from "./example.js";
import { isRoute, type Message, type Opening, type Page } from "./page.js";

export const TABS = ["playground", "compare", "lessons", "simulate"] as const;
export type Tab = (typeof TABS)[number];

type Listener = (change: Change) => void;

/** All that the page holds: the playground, the comparisons, the tab and the message. */
export class PageState implements Page {
  readonly session: Session;
  readonly comparisons: Comparisons;
  tab: Tab = "playground";
  /** What follows each tab's name in the fragment, as it last was. */
  readonly routes: Partial<Record<Tab, string>> = {};
  message: Message | undefined;
  readonly #listeners = new Set<Listener>();
  readonly #redraw: () => void;

  private constructor(session: Session, redraw: () => void) {
    const tell: Listener = (change) => {
      for (const listener of this.#listeners) listener(change);
    };
    this.session = session;
    this.comparisons = new Comparisons(session, tell);
    this.#redraw = redraw;
    session.subscribe(tell);
    addEventListener("hashchange", () => this.#followHash());
  }

  static async create(opening: Opening, lang: Lang, redraw: () => void): Promise<PageState> {
    const playground = opening.playground ?? (await createPlayground({ lang }));
    if (!opening.playground) playground.runScript(EXAMPLE);
    const state = new PageState(new Session(playground, lang), redraw);
    state.#followHash();
    state.#take(opening);
    return state;
  }

  get comparison(): Comparison | undefined {
    return this.comparisons.worked;
  }

  get shownComparison(): Comparison | undefined {
    const shown = this.tab === "compare" ? this.comparisons.shown : undefined;
    return shown?.columns.length ? shown : undefined;
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  open(opening: Opening): void {
    if (opening.playground) {
      this.session.adopt(opening.playground);
      opening.playground.free();
      this.#go("playground");
    }
    this.#take(opening);
  }

  say(message: Message | undefined): void {
    this.message = message;
    this.#redraw();
  }

  /** Shows what another tab hands over. */
  async show(source: Requests["pel-open"]): Promise<void> {
    const { session } = this;
    if ("playground" in source) session.adopt(source.playground);
    else {
      const playground = await createPlayground({ history: source.history, lang: session.lang });
      playground.seek(source.position ?? playground.length);
      session.adopt(playground);
      playground.free();
    }
    this.#go("playground");
  }

  compare(request: Requests["pel-compare"]): void {
    this.comparisons.start(request);
    this.#go("compare");
  }

  async setLang(lang: Lang): Promise<void> {
    await Promise.all([this.session.setLang(lang), this.comparisons.setLang(lang)]);
  }

  #take({ comparison, showComparison, message }: Opening): void {
    if (comparison) this.comparisons.adopt(comparison);
    if (showComparison) this.#go("compare");
    this.say(message ?? this.message);
  }

  #go(tab: Tab): void {
    if (tab !== this.tab) history.pushState(null, "", `#${tab}`);
    this.#show(tab);
    scrollTo(0, 0);
  }

  #followHash(): void {
    if (!isRoute(location.hash)) return;
    const [name, ...rest] = location.hash.slice(1).split("/");
    const tab = TABS.find((known) => known === name) ?? "playground";
    this.routes[tab] = rest.join("/");
    this.#show(tab);
  }

  #show(tab: Tab): void {
    if (tab !== this.tab) {
      this.session.pause();
      this.comparisons.pause();
    }
    this.tab = tab;
    this.#redraw();
  }
}
