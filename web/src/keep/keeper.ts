import type { Change } from "../components/model.js";
import { newParts, stateOf } from "./contents.js";
import { saveHistory } from "./files.js";
import { type Example, type Opened, openSource, openStored, refusal } from "./opening.js";
import { type Contents, isRoute, type Message, type Page } from "./page.js";
import { Piece } from "./piece.js";
import { Saver } from "./saver.js";
import type { Saved } from "./store.js";
import { followAddress, reloadAfter, rememberSource, type Source } from "./tab.js";
import { type Text, texts } from "./text/index.js";

/** A playing clock is saved this often. */
const TICK_MS = 1000;

/** Keeps the piece of work on screen saved, moves between pieces, and recovers from a trap. */
export class Keeper {
  readonly page: Page;
  readonly saver: Saver;
  /** What Reset replaced, while undo can still go back to it. */
  beforeReset: Source | undefined;
  readonly #example: Example;
  readonly #gaveUp: boolean;
  #piece!: Piece;
  #source!: Source;
  /** The piece has been drawn without a trap, so it is safe to open again. */
  #wasDrawn = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isTrapped = false;
  /** Counts the pieces that have been asked for, so that a slow one never replaces a later one. */
  #requests = 0;

  /** `page` already shows what was `opened`. */
  constructor(page: Page, opened: Opened, example: Example) {
    const keeper = this;
    this.page = page;
    this.#example = example;
    this.#gaveUp = opened.gaveUp ?? false;
    this.saver = new Saver({
      get piece() {
        return keeper.#piece;
      },
      copyName: (name) => this.#text.copyOf(name),
      copied: (piece) => piece === this.#piece && this.#setSource({ id: piece.id }),
      deleted: (id, where) => this.#deleted(id, where),
      failing: (error) => this.#failing(error),
    });
    this.#hold(opened);
    page.subscribe((change) => this.#heard(change));
    addEventListener("hashchange", () => {
      const source = followAddress();
      // The address already names the tab, unless it is a link.
      if (source) void this.goTo(source, isRoute(location.hash));
      else rememberSource(this.#source);
    });
    addEventListener("beforeunload", (event) => this.#leave() || event.preventDefault());
    // A phone may end a hidden page without warning.
    document.addEventListener("visibilitychange", () => document.hidden && this.#leave());
  }

  /** The ID of the piece on screen, if it is saved. */
  get id(): string | undefined {
    return this.#piece.isKept ? this.#piece.id : undefined;
  }

  get #text(): Text {
    return texts.in(this.page.session.lang);
  }

  /** Shows new work, such as a file or a loaded stream, and saves it as a piece of its own. */
  open(contents: Contents, name: string, message?: Message): void {
    const piece = Object.assign(new Piece(), { name });
    this.#requests++;
    this.#show({
      contents: { showComparison: false, ...contents },
      piece,
      source: { start: "empty" },
      message,
    });
    piece.hasNews = true;
    this.#keep();
    this.#dropTwins(piece).catch(() => {});
  }

  /** Shows other work, or says why it cannot. */
  async goTo(source: Source, staysOnTab = false): Promise<void> {
    try {
      await this.switchTo(source, staysOnTab);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) return this.page.session.report(error);
      this.page.say(refusal(source, error, this.page.session.lang));
      rememberSource(this.#source);
    }
  }

  /** Like `goTo`, but it rejects if the work cannot be opened. */
  async switchTo(source: Source, staysOnTab = false): Promise<void> {
    const { lang } = this.page.session;
    const request = ++this.#requests;
    this.#capture();
    const unsaved = "id" in source ? this.saver.unsaved(source.id) : undefined;
    const opened = await (unsaved
      ? openStored(unsaved.stored, lang, unsaved)
      : openSource(source, lang, this.#example));
    opened.contents.showComparison = staysOnTab
      ? undefined
      : Boolean(opened.contents.showComparison);
    if (request === this.#requests) return this.#show(opened);
    const { playground, comparisons = {} } = opened.contents;
    for (const unused of [playground, ...Object.values(comparisons)]) unused.free();
  }

  /** Starts a new, empty piece on the same server. The old one stays saved. */
  async reset(): Promise<void> {
    const { playground } = this.page.session;
    if (!playground.length && !this.id) return;
    this.#capture();
    const before = this.#source;
    await this.goTo({ start: "empty", server: playground.server });
    this.beforeReset = before;
    this.page.session.setClient(this.page.session.client);
    if ("id" in before) this.#offerReturn(this.#text.afterReset, before);
  }

  #show(opened: Opened): void {
    this.#capture();
    this.beforeReset = undefined;
    this.page.open(opened.contents);
    this.#hold(opened);
  }

  #hold({ piece, source, message }: Opened): void {
    this.#piece = piece;
    this.#wasDrawn = false;
    this.#setSource(source);
    this.page.say(message);
    const { hasNews } = piece;
    this.page.session.attempt(() => piece.update(newParts(this.page), stateOf(this.page)));
    piece.hasNews = hasNews;
    if (hasNews) this.saver.save(piece);
    this.#schedule(0);
    if ("link" in source) void this.#welcome(piece);
  }

  /** Opening the same file twice makes one row under Open, not two. */
  async #dropTwins(piece: Piece): Promise<void> {
    const isAlike = ({ id, name, steps, comparisons }: Saved) =>
      id !== piece.id &&
      name === piece.name &&
      steps === piece.state.steps &&
      !Object.keys(comparisons).length;
    if (!(await this.saver.settle())) return;
    for (const { id } of (await this.saver.list()).filter(isAlike)) {
      const parts = await this.saver.partsOf(id).catch(() => []);
      if (parts.join("") === piece.parts.join("")) await this.saver.delete(id);
    }
  }

  #setSource(source: Source): void {
    this.#source = source;
    rememberSource(source);
  }

  /** Tells someone who came by a link that their own work is still there. */
  async #welcome(piece: Piece): Promise<void> {
    const [latest] = await this.saver.list().catch(() => []);
    if (latest && piece === this.#piece)
      this.#offerReturn(this.#text.linkOpened, { id: latest.id });
  }

  #offerReturn(text: string, source: Source): void {
    this.page.say({
      text,
      action: { label: this.#text.backToWork, run: () => void this.goTo(source) },
    });
  }

  #heard(change: Change): void {
    if (change.type === "error") {
      if (change.trapped) void this.#recover();
    } else if (change.type !== "tick") this.#schedule(0);
    else if (this.#timer === undefined) this.#schedule(TICK_MS);
  }

  /** A timer runs after the change has been drawn, which may be what traps. */
  #schedule(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#capture(), ms);
  }

  #capture(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const piece = this.#piece;
    if (this.#isTrapped || piece.isDeleted) return;
    const isChange = this.page.session.attempt(() =>
      piece.update(newParts(this.page), stateOf(this.page)),
    );
    this.#wasDrawn ||= isChange !== undefined;
    if (isChange && (piece.isKept || piece.hasNews)) this.#keep();
  }

  #keep(): void {
    const piece = this.#piece;
    if (!piece.isKept) {
      piece.isKept = true;
      piece.name ||= this.page.session.key ?? this.#text.unnamed;
      this.#setSource({ id: piece.id });
    }
    this.saver.save(piece);
  }

  /** Says whether all will be saved if the page closes now. */
  #leave(): boolean {
    this.#capture();
    return this.#isTrapped || this.saver.hurry();
  }

  #deleted(id: string, where: "here" | "elsewhere"): void {
    if (this.beforeReset && "id" in this.beforeReset && this.beforeReset.id === id)
      this.beforeReset = undefined;
    if (id !== this.#piece.id) return;

    const message = where === "here" ? undefined : { text: this.#text.deletedElsewhere };
    void this.goTo({ start: "empty", server: this.page.session.playground.server }, true).then(() =>
      this.page.say(message),
    );
  }

  #failing(error: unknown): void {
    const { full, blocked, again } = this.#text.storage;
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    this.page.warn(error === undefined ? undefined : this.#withFile(isFull ? full : blocked));
    if (error === undefined) this.page.say({ text: again });
    else if ([again, blocked].includes(this.page.message?.text ?? "")) this.page.say(undefined);
  }

  #withFile(text: string): Message {
    const run = () => saveHistory(this.#piece.parts);
    return { text, warning: true, action: { label: this.#text.saveFile, run } };
  }

  async #recover(): Promise<void> {
    if (this.#isTrapped) return;
    this.#isTrapped = true;
    const stopped = this.#withFile(this.#text.trap.stopped);
    try {
      if (this.#wasDrawn)
        reloadAfter({ work: (await this.saver.settle()) ? undefined : this.#piece.stored });
      else if (!this.#gaveUp) reloadAfter({ atOpening: true });
      else this.page.warn(stopped);
    } catch {
      // The work is neither saved nor small enough to hand over.
      this.page.warn(stopped);
    }
  }
}
