import { createPlayground, type Lang, type Playground, type ServerName } from "pelscope";
import type { Comparison } from "../compare/comparison.js";
import type { Requests } from "../components/events.js";
import type { Change } from "../components/model.js";
import { DEFAULT_CLIENT } from "../components/session.js";
import { Keeper } from "../keep/keeper.js";
import { type Opened, opening } from "../keep/opening.js";
import { type Contents, isRoute, type Message, type Page } from "../keep/page.js";
import { Comparisons } from "./comparisons.js";
import { EXAMPLE } from "./example.js";
import { PageSession } from "./page-session.js";
import { texts } from "./text/index.js";

export const TABS = ["playground", "compare", "lessons", "simulate"] as const;
export type Tab = (typeof TABS)[number];

type Listener = (change: Change) => void;

function runExample(playground: Playground): void {
  playground.runScript(EXAMPLE);
  playground.endSetup();
}

/** All that the page holds: a piece of work with its comparisons, the tab and the messages. */
export class PageState implements Page {
  readonly session: PageSession;
  readonly comparisons: Comparisons;
  readonly keeper: Keeper;
  tab: Tab = "playground";
  /** What follows each tab's name in the fragment, as it last was. */
  readonly routes: Partial<Record<Tab, string>> = {};
  message: Message | undefined;
  storageWarning: Message | undefined;
  /** The page itself has changed the tab, and the focus has not followed yet. */
  hasJumped = false;
  readonly #listeners = new Set<Listener>();
  readonly #redraw: () => void;

  private constructor(opened: Opened, empty: Playground, lang: Lang, redraw: () => void) {
    const tell: Listener = (change) => {
      for (const listener of this.#listeners) listener(change);
    };
    this.session = new PageSession(opened.contents.playground, lang);
    this.comparisons = new Comparisons(this.session, empty, tell);
    this.#redraw = redraw;
    this.session.subscribe(tell);
    addEventListener("hashchange", () => this.#followHash());
    this.#followHash();
    this.#take(opened.contents);
    this.keeper = this.session.keeper = new Keeper(this, opened, runExample);
  }

  static async create(lang: Lang, redraw: () => void): Promise<PageState> {
    const [opened, empty] = await Promise.all([
      opening(lang, runExample),
      createPlayground({ lang }),
    ]);
    return new PageState(opened, empty, lang, redraw);
  }

  get changedComparisons(): Record<string, Comparison> {
    return this.comparisons.changed;
  }

  get shownComparison(): Comparison | undefined {
    const shown = this.tab === "compare" ? this.comparisons.shown : undefined;
    return shown?.columns.length ? shown : undefined;
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  open(contents: Contents): void {
    const old = this.session.playground;
    this.session.pause();
    this.session.selectEntry(undefined);
    this.session.replace(contents.playground);
    this.session.attempt(() => old.free());

    this.#take(contents);
  }

  warn(message: Message | undefined): void {
    this.storageWarning = message;
    this.#redraw();
  }

  say(message: Message | undefined): void {
    this.message = message;
    this.#redraw();
  }

  /** A comparison's column carries on in this piece of work. A simulation starts another. */
  async show(source: Requests["pel-open"]): Promise<void> {
    const { session } = this;
    if ("playground" in source) {
      session.adopt(source.playground);
      session.setClient(source.client ?? session.client);
      return this.go("playground");
    }
    const playground = await createPlayground({ history: source.history, lang: session.lang });
    playground.seek(source.position ?? playground.length);
    this.go("playground");
    this.keeper.open({ playground }, texts.in(session.lang).simulation);
  }

  compareServers(others: ServerName[]): void {
    this.session.seek(this.session.overview.length);
    this.comparisons.startServers(others);
    this.go("compare");
  }

  compare(request: Requests["pel-compare"]): void {
    this.comparisons.start(request);
    this.go("compare");
  }

  async setLang(lang: Lang): Promise<void> {
    await Promise.all([this.session.setLang(lang), this.comparisons.setLang(lang)]);
  }

  #take({ client = DEFAULT_CLIENT, comparisons = {}, showComparison }: Contents): void {
    this.comparisons.replaceAll(comparisons);
    this.session.setClient(client);
    if (showComparison !== undefined) this.#show(showComparison ? "compare" : "playground", true);
  }

  go(tab: Tab): void {
    this.hasJumped = tab !== this.tab;
    // The state marks the entry as one of this piece of work.
    if (tab !== this.tab) history.pushState(history.state, "", `#${tab}`);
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

  #show(tab: Tab, inAddress = false): void {
    if (inAddress && tab !== this.tab && isRoute(location.hash))
      history.replaceState(history.state, "", `#${tab}`);
    if (tab !== this.tab) {
      this.session.pause();
      this.comparisons.pause();
    }
    this.tab = tab;
    this.#redraw();
  }
}
