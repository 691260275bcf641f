import type { Lang, Playground } from "pelscope";
import { Walk } from "pelscope/example/walk";
import { DEFAULT_CLIENT, Session } from "../components/session.js";

/** A reader's way through an author's script, between whose steps they may type their own. */
export class Walkthrough {
  readonly session: Session;
  /** The author's script, as the engine has read it. */
  author: Walk;
  /** The state after the set-up. */
  #base: Playground;
  /** A newer state than the session's, which waits until somebody looks. */
  #unseen: Playground | undefined;

  /** It owns `base`, which speaks `lang`. */
  constructor(base: Playground, lang: Lang) {
    this.#base = base;
    this.session = new Session(base.fork(), lang);
    this.author = new Walk("", base);
  }

  get playground(): Playground {
    return this.#unseen ?? this.session.playground;
  }

  /** How many of the author's commands have run. */
  get done(): number {
    return this.session.attempt(() => this.author.done(this.playground)) ?? 0;
  }

  get total(): number {
    return this.author.places.length;
  }

  /** Starts afresh from the set-up, with this script. */
  open(script: string): void {
    this.#unseen?.free();
    this.#unseen = this.#base.fork();
    this.session.client = DEFAULT_CLIENT;
    this.#read("");
    this.show();
    this.session.attempt(() => this.#read(script));
  }

  /** Goes forwards or back, to where `count` of the author's commands have run. */
  goTo(count: number): void {
    const { session, author, done } = this;
    if (count < done) session.perform((playground) => author.goTo(playground, count));
    // One at a time, so that the host page hears of each.
    for (let next = done + 1; next <= Math.min(count, this.total); next++) {
      if (!session.perform((playground) => author.goTo(playground, next))) return;
    }
  }

  /** Moves to a new base, and takes the same steps from there. Nothing is drawn until `show`. */
  rebase(base: Playground): void {
    const next = base.fork();
    this.session.attempt(() => this.author.moveTo(next, this.playground));
    this.#base.free();
    this.#unseen?.free();
    [this.#base, this.#unseen] = [base, next];
  }

  /** Brings the session up to date, and says whether it was behind. */
  show(): boolean {
    const [session, unseen] = [this.session, this.#unseen];
    if (!unseen) return false;
    const old = session.playground;
    this.#unseen = undefined;
    session.pause();
    session.floor = this.#base.position;
    session.replace(unseen);
    session.attempt(() => old.free());
    return true;
  }

  /** A new playground, in which the rest of the author's commands have run too. */
  ending(): Playground {
    const ending = this.playground.fork();
    this.session.attempt(() => this.author.goTo(ending));
    return ending;
  }

  async setLang(lang: Lang): Promise<void> {
    await Promise.all([this.#base, this.#unseen, this.session].map((it) => it?.setLang(lang)));
    // The notices are in the language in which the script was read.
    this.session.attempt(() => this.#read(this.author.script));
  }

  free(): void {
    this.session.attempt(() => {
      for (const owned of [this.#base, this.#unseen, this.author]) owned?.free();
    });
    this.session.free();
  }

  #read(script: string): void {
    const old = this.author;
    this.author = new Walk(script, this.#base);
    old.free();
  }
}
