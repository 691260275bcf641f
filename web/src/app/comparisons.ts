import type { Lang, Playground } from "pelscope";
import { Comparison } from "../compare/comparison.js";
import type { Requests } from "../components/events.js";
import type { Change } from "../components/model.js";
import type { Session } from "../components/session.js";
import { HEADLINES } from "./example.js";

export type Choice = keyof typeof HEADLINES | "own";
export const CHOICES: Choice[] = ["nack", "ackdel", "own"];

/** The Compare tab's comparisons: the two ready-made ones, and the user's own. */
export class Comparisons {
  choice: Choice = "nack";
  readonly #session: Session;
  readonly #listener: (change: Change) => void;
  readonly #made = new Map<Choice, Comparison>();
  /** The one that the user last made or changed. */
  #worked: Comparison | undefined;

  constructor(session: Session, listener: (change: Change) => void) {
    this.#session = session;
    this.#listener = listener;
  }

  get worked(): Comparison | undefined {
    return this.#worked?.columns.length ? this.#worked : undefined;
  }

  /** The chosen comparison, which is made when it is first asked for. */
  get shown(): Comparison {
    return this.#made.get(this.choice) ?? this.#hold(this.choice, this.#make(this.choice));
  }

  choose(choice: Choice): void {
    this.pause();
    this.choice = choice;
    if (choice === "own" && !this.#made.get("own")?.columns.length) this.refork();
  }

  /** Makes a comparison the user's own, and chooses it. */
  adopt(comparison: Comparison): void {
    this.pause();
    this.choice = "own";
    this.#worked = this.#hold("own", comparison);
    this.#listener({ type: "history" });
  }

  /** Compares variants from a position in the playground's history. */
  start({ variants, position, client }: Requests["pel-compare"]): void {
    const session = this.#session;
    session.attempt(() => {
      const base = session.playground.fork();
      base.seek(position);
      this.adopt(new Comparison(base, variants, session.lang, client));
    });
  }

  /** Runs the user's variants again, from where the playground now stands. */
  refork(): void {
    const { overview, client } = this.#session;
    const variants = this.#made.get("own")?.variants ?? [];
    this.start({ variants, position: overview.position, client });
  }

  pause(): void {
    for (const comparison of this.#made.values()) comparison.pause();
  }

  async setLang(lang: Lang): Promise<void> {
    await Promise.all([...this.#made.values()].map((comparison) => comparison.setLang(lang)));
  }

  #hold(choice: Choice, comparison: Comparison): Comparison {
    const old = this.#made.get(choice);
    // By then the tab has let go of it.
    if (old) setTimeout(() => old.free());
    this.#made.set(choice, comparison);
    comparison.subscribe((change) => {
      if (change.type !== "view") this.#worked = comparison;
      this.#listener(change);
    });
    return comparison;
  }

  #make(choice: Choice): Comparison {
    const { playground, lang, client } = this.#session;
    const base: Playground = playground.fork();
    if (choice === "own") return new Comparison(base, [], lang, client);
    const { setup, command } = HEADLINES[choice];
    base.seek(0);
    base.runScript(setup);
    return new Comparison(base, base.view.variants(command), lang);
  }
}
