import type { Lang, ServerName } from "pelscope";
import { Playground } from "pelscope/playground";
import { Comparison, type Wanted } from "../compare/comparison.js";
import type { Requests } from "../components/events.js";
import type { Change } from "../components/model.js";
import type { Session } from "../components/session.js";
import { OWN } from "../keep/page.js";
import { READY_MADE } from "./ready-made.js";

export type Choice = keyof typeof READY_MADE | "servers" | typeof OWN;
export const CHOICES = [...Object.keys(READY_MADE), "servers", OWN] as Choice[];

/** The comparisons of one piece of work: the ready-made ones, its servers, and the user's own. */
export class Comparisons {
  choice: Choice = "nack";
  readonly #session: Session;
  readonly #listener: (change: Change) => void;
  /** An empty playground of the default server, which the ready-made ones start from. */
  readonly #empty: Playground;
  readonly #made = new Map<Choice, Comparison>();
  /** Those that hold something that the user typed or chose. */
  readonly #changed = new Set<Comparison>();

  constructor(session: Session, empty: Playground, listener: (change: Change) => void) {
    this.#session = session;
    this.#empty = empty;
    this.#listener = listener;
  }

  get changed(): Record<string, Comparison> {
    return Object.fromEntries(
      [...this.#made].filter(([, made]) => this.#changed.has(made) && made.columns.length),
    );
  }

  /** The chosen comparison, which is made when it is first asked for. */
  get shown(): Comparison {
    return this.#made.get(this.choice) ?? this.#hold(this.choice, this.#make(this.choice));
  }

  /** Takes the comparisons of another piece of work, in place of all these. */
  replaceAll(comparisons: Record<string, Comparison>): void {
    for (const choice of [...this.#made.keys()]) this.#release(choice);
    for (const choice of CHOICES) {
      if (comparisons[choice]) this.#changed.add(this.#hold(choice, comparisons[choice]));
    }
    this.choice = comparisons[OWN]
      ? OWN
      : (CHOICES.find((choice) => comparisons[choice]) ?? "nack");
  }

  choose(choice: Choice): void {
    this.pause();
    this.choice = choice;
    const made = this.#made.get(choice);
    // These two follow the playground until the user has put something of their own in them.
    if (made && !(choice in READY_MADE) && !this.changed[choice]) this.#release(choice);
  }

  /** Makes the user's own comparison from a position in the playground's history. */
  start({
    variants,
    position,
    client,
  }: Omit<Requests["pel-compare"], "variants"> & { variants: Wanted[] }): void {
    const { playground, lang } = this.#session;
    this.#replace(OWN, () => new Comparison(playground.fork(position), variants, lang, client));
  }

  /** Compares the playground's history on its own server and on others. */
  startServers(others: ServerName[]): void {
    this.#replace("servers", () => this.#acrossServers(others));
  }

  /** Makes the chosen comparison again: from its set-up, or from where the playground now stands. */
  restart(): void {
    const { choice, shown } = this;
    const { overview, client } = this.#session;
    if (choice === OWN)
      this.start({ variants: shown.variants, position: overview.position, client });
    else this.#replace(choice, () => this.#make(choice));
  }

  pause(): void {
    for (const comparison of this.#made.values()) comparison.pause();
  }

  async setLang(lang: Lang): Promise<void> {
    await Promise.all([this.#empty, ...this.#made.values()].map((made) => made.setLang(lang)));
  }

  #replace(choice: Choice, make: () => Comparison): void {
    this.pause();
    this.#session.attempt(() => {
      const comparison = make();
      this.#setAside(this.changed[choice]);
      this.#release(choice);
      this.#hold(choice, comparison);
      if (choice === OWN) this.#changed.add(comparison);
      this.choice = choice;
      this.#listener({ type: "history" });
    });
  }

  /** What was typed in a comparison outlives it, among the playground's histories. */
  #setAside(comparison: Comparison | undefined): void {
    if (!comparison?.isEdited) return;
    const { playground } = this.#session;
    for (const { session } of comparison.columns) {
      Playground.engineOf(playground).setAside(Playground.engineOf(session.playground));
    }
    this.#session.replace(playground);
  }

  #release(choice: Choice): void {
    const old = this.#made.get(choice);
    if (!old) return;
    old.pause();
    this.#made.delete(choice);
    this.#changed.delete(old);
    // By then the tab has let go of it.
    setTimeout(() => old.free());
  }

  #hold(choice: Choice, comparison: Comparison): Comparison {
    this.#made.set(choice, comparison);
    comparison.subscribe((change) => {
      if (comparison.isEdited && this.#made.get(choice) === comparison)
        this.#changed.add(comparison);
      this.#listener(change);
    });
    return comparison;
  }

  #make(choice: Choice): Comparison {
    const { playground, lang, client } = this.#session;
    if (choice === OWN) return new Comparison(playground.fork(), [], lang, client);
    if (choice === "servers") return this.#acrossServers(["redis-7.2", "redis-8.8", "valkey-9.1"]);
    const base = this.#empty.fork();
    base.runScript(READY_MADE[choice].setup);
    base.endSetup();
    return new Comparison(base, READY_MADE[choice].variants(base), lang);
  }

  #acrossServers(others: ServerName[]): Comparison {
    const { playground, lang, client } = this.#session;
    const all = Playground.engineOf(playground)
      .servers()
      .map(([server]) => server);
    const servers = all.filter((server) => server === playground.server || others.includes(server));
    return new Comparison(
      playground.fork(),
      servers.map((server) => ({ script: "", server })),
      lang,
      client,
    );
  }
}
