import {
  type Assistance,
  createPlayground,
  type Lang,
  type Notice,
  type Overview,
  type Playground,
  type PlaygroundOptions,
  type Steps,
  type StreamView,
  type Transitions,
} from "pelscope";
import { type Change, Model } from "./model.js";
import { loadTranslations } from "./translations.js";

export const DEFAULT_CLIENT = "main";

/** One playground, and what its reader is looking at. Every component draws from one of these. */
export class Session extends Model {
  /** Read from it freely. Change it only through the session, so that components are told. */
  playground: Playground;
  lang: Lang;
  client = DEFAULT_CLIENT;
  /** The ID of the entry whose life is shown. */
  entry: string | undefined;
  /** What the last input dropped, rewrote or could not read. */
  notices: Notice[] = [];
  /** The steps up to this position are set-up: no console shows them, and undo stops there. */
  floor = 0;
  #chosenKey: string | undefined;
  #overview: Overview | undefined;
  #stream: StreamView | null | undefined;
  #transitions: Transitions[] | undefined;

  /** The session owns `playground`, which speaks `lang`. */
  constructor(playground: Playground, lang: Lang = "en") {
    super();
    this.playground = playground;
    this.lang = lang;
  }

  static async create(options: PlaygroundOptions = {}): Promise<Session> {
    const { lang = "en" } = options;
    const [playground] = await Promise.all([createPlayground(options), loadTranslations(lang)]);
    return new Session(playground, lang);
  }

  get overview(): Overview {
    this.#overview ??= this.playground.view.overview();
    return this.#overview;
  }

  /** The key on show: the one chosen, or else the one that the latest steps were about. */
  get key(): string | undefined {
    return this.#chosenKey ?? this.overview.focus ?? this.playground.view.keys(0, 1)[0]?.name;
  }

  /** The stream at `key`, if that is one. */
  get stream(): StreamView | null {
    if (this.#stream === undefined) {
      const { key } = this;
      this.#stream = key === undefined ? null : this.playground.view.stream(key);
    }
    return this.#stream;
  }

  /** What the last step did in each group. */
  get transitions(): Transitions[] {
    this.#transitions ??= this.playground.view.transitions();
    return this.#transitions;
  }

  /** Whether the chosen server has this command, and so its modes. */
  hasModes(command: "XNACK" | "XACKDEL"): boolean {
    const mode = command === "XNACK" ? "FAIL" : "ACKED";
    return this.playground.view.variants(`${command} key group ${mode} IDS 1 1`).length > 0;
  }

  get canUndo(): boolean {
    const { canUndo, position } = this.overview;
    return this.floor ? position > this.floor : canUndo;
  }

  run(input: string): Steps | undefined {
    return this.perform(
      (playground) => playground.runScript(input, { client: this.client }),
      input,
    );
  }

  /** Takes steps by other means than `run`. The last one's line stands for a missing `input`. */
  perform(take: (playground: Playground) => Steps, input?: string): Steps | undefined {
    const { client, floor } = this;
    const steps = this.#call(take);
    if (steps) {
      // A fresh start would drop the set-up that the reader may not undo.
      const notices = steps.notices.filter(
        ({ note }) => !floor || note.suggestions[0]?.id !== "fresh",
      );
      this.client = steps.client;
      this.#changed(
        { type: "run", input: input ?? steps.at(-1)?.line ?? "", client, steps },
        notices,
      );
    }
    return steps;
  }

  advance(ms: number): void {
    this.run(`:advance ${ms}ms`);
  }

  tick(ms: number): void {
    this.#edit((playground) => playground.tick(ms), "tick");
  }

  assist(line: string): Assistance | undefined {
    return this.attempt(() => this.playground.view.assist(line));
  }

  seek(position: number): void {
    this.#edit((playground) => playground.seek(Math.max(position, this.floor)));
  }

  undo(): void {
    if (this.canUndo) this.#edit((playground) => playground.undo());
  }

  redo(): void {
    this.#edit((playground) => playground.redo());
  }

  /** Goes back to the end of the set-up, or else starts afresh. Either can be taken back. */
  reset(): void {
    if (this.floor) this.seek(this.floor);
    else this.#edit((playground) => playground.reset());
  }

  bringBack(branch: number): void {
    this.#edit((playground) => playground.bringBack(branch));
  }

  disconnect(client: string): void {
    this.#edit((playground) => playground.disconnect(client));
  }

  /** Goes on from `other`, which the caller still frees, and sets this history aside. */
  adopt(other: Playground): void {
    this.#edit((playground) => playground.adopt(other));
  }

  /** Carries on in another playground. The caller frees the old one. */
  replace(playground: Playground): void {
    this.playground = playground;
    this.problem = undefined;
    this.#changed({ type: "history" });
  }

  setClient(client: string): void {
    this.client = client;
    this.notify({ type: "view" });
  }

  selectKey(key: string): void {
    this.#chosenKey = key;
    this.#stream = undefined;
    this.selectEntry(undefined);
  }

  selectEntry(id: string | undefined): void {
    this.entry = id;
    this.notify({ type: "view" });
  }

  async setLang(lang: Lang): Promise<void> {
    await Promise.all([this.playground.setLang(lang), loadTranslations(lang)]);
    this.lang = lang;
    this.notify({ type: "view" });
  }

  /** Take the session away from its components first. */
  free(): void {
    this.pause();
    this.attempt(() => this.playground.free());
  }

  #call<Result>(call: (playground: Playground) => Result): Result | undefined {
    if (!this.trapped) this.problem = undefined;
    return this.attempt(() => call(this.playground));
  }

  #edit(edit: (playground: Playground) => unknown, type: "history" | "tick" = "history"): void {
    // A clock that played on in the past would set the later steps aside.
    if (type === "history") this.pause();
    this.#call(edit);
    if (!this.problem) this.#changed({ type }, type === "tick" ? this.notices : []);
  }

  #changed(change: Change, notices: Notice[] = []): void {
    const shown = this.#stream?.key;
    this.notices = notices;
    this.#overview = this.#stream = this.#transitions = undefined;
    if (change.type !== "tick") this.#chosenKey = undefined;
    if (this.entry && this.attempt(() => this.key) !== shown) this.entry = undefined;
    this.notify(change);
  }
}
