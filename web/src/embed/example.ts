import type { Lang } from "pelscope";
import type { Fault, Start } from "pelscope/example/rules";
import type { Comparison } from "../compare/comparison.js";
import type { Change, Model } from "../components/model.js";
import type { Asked } from "./comparing.js";
import { type Context, startOf } from "./start.js";
import { Walkthrough } from "./walkthrough.js";

/** All that an embed holds: the walk through its script, and any comparison that is on show. */
export class Example {
  readonly walk: Walkthrough;
  comparison: Comparison | undefined;
  setupFaults: Fault[];
  /** Why the author's comparison could not be made. */
  refusal: Error | undefined;
  /** The `compare` attribute: if it is there, a comparison takes the place of stepping. */
  readonly compare: string | null;
  readonly #context: Context;
  readonly #changed: () => void;
  readonly #life = new AbortController();
  /** The stored form of the base, to tell whether a change in the earlier embed has moved it. */
  #baseHistory: string;
  #followTimer: ReturnType<typeof setTimeout> | undefined;
  #isSeen = false;
  /** What the reader asked to compare, with its position counted from the set-up's end. */
  #asked: Asked | undefined;

  constructor(context: Context, { base, faults }: Start, changed: () => void) {
    this.#context = context;
    this.#changed = changed;
    this.#baseHistory = base.save();
    this.compare = context.host.getAttribute("compare");
    this.setupFaults = faults;
    this.walk = new Walkthrough(base, context.lang);
    this.walk.session.subscribe((change) => this.#heard(change));
    const follow = (): void => {
      clearTimeout(this.#followTimer);
      this.#followTimer = setTimeout(() => this.#follow());
    };
    for (const type of ["pel-change", "pel-ready"]) {
      context.earlier?.host.addEventListener(type, follow, { signal: this.#life.signal });
    }
  }

  /** What the prompt and the clock drive. */
  get model(): Model {
    return this.comparison ?? this.walk.session;
  }

  /** An embed that is off the screen follows the earlier one without drawing. */
  set isSeen(isSeen: boolean) {
    this.#isSeen = isSeen;
    if (isSeen) void this.catchUp();
  }

  /** Shows what changed while it was off the screen. Only a comparison has to be awaited. */
  async catchUp(): Promise<void> {
    const { walk, comparison } = this;
    if (!walk.show() || !comparison) return;
    const { floor, playground } = walk.session;
    const asked = this.#asked;
    const position = Math.min(floor + (asked?.position ?? 0), playground.position);
    await this.openComparison(asked && { ...asked, position }, comparison);
  }

  /** Starts afresh with a script, and runs either all of it or none. */
  async open(script: string, run: boolean): Promise<void> {
    this.closeComparison();
    this.walk.open(script);
    if (run || this.compare !== null) this.walk.goTo(this.walk.total);
    if (this.compare !== null) await this.openComparison();
  }

  /** Compares what the reader asks for, or else what the `compare` attribute does. */
  async openComparison(asked?: Asked, old?: Comparison): Promise<void> {
    const { compare, compared } = await import("./comparing.js");
    if (this.#life.signal.aborted || (old && old !== this.comparison)) return;
    const { session } = this.walk;
    const wanted = asked ?? compared(session.playground, session.floor, this.compare ?? "");
    if (!wanted) return;
    const comparison = compare(session, wanted, old);
    this.closeComparison();
    this.#asked = asked && { ...asked, position: asked.position - session.floor };
    this.refusal = comparison.columns.length ? undefined : comparison.problem;
    if (this.refusal) {
      comparison.free();
      return this.#context.announce("pel-error", { error: this.refusal });
    }
    this.comparison = comparison;
    comparison.subscribe((change) => this.#heard(change));
    this.#heard({ type: "history" });
  }

  closeComparison(): void {
    this.comparison?.free();
    this.comparison = undefined;
    this.#changed();
  }

  async link(): Promise<string> {
    const { host, ownUrl } = this.#context;
    const { playground } = this.walk.session;
    const shared = {
      history: playground.save(),
      position: playground.position,
      comparison: this.comparison?.save(),
    };
    const page = host.getAttribute("playground");
    const url = page ? new URL(page, host.baseURI) : new URL("index.html", ownUrl);
    const { writeLink } = await import("pelscope/link");
    url.hash = await writeLink(shared);
    return url.href;
  }

  async setLang(lang: Lang): Promise<void> {
    this.#context.lang = lang;
    await Promise.all([this.walk.setLang(lang), this.comparison?.setLang(lang)]);
  }

  free(): void {
    this.#life.abort();
    clearTimeout(this.#followTimer);
    this.closeComparison();
    this.walk.free();
  }

  /** Takes the same steps again from the earlier embed's new ending. */
  async #follow(): Promise<void> {
    const earlier = this.#context.earlier?.example();
    if (!earlier || earlier.model.playing || earlier.model.trapped) return;
    const { base, faults } = await startOf(this.#context);
    const history = base.save();
    if (this.#life.signal.aborted || history === this.#baseHistory) return base.free();
    this.#baseHistory = history;
    this.setupFaults = faults;
    this.walk.rebase(base);
    if (this.#isSeen) await this.catchUp();
    else this.#context.announce("pel-change");
  }

  #heard(change: Change): void {
    const { announce } = this.#context;
    this.#changed();
    if (change.type === "error") announce("pel-error", { error: change.error });
    if (change.type === "run") announce("pel-run", { input: change.input, steps: change.steps });
    if (change.type !== "tick" && change.type !== "error") announce("pel-change");
  }
}
