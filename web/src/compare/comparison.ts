import type {
  Assistance,
  ColumnView,
  ComparisonInput,
  Lang,
  Overview,
  ServerName,
  Steps,
} from "pelscope";
import { Playground } from "pelscope/playground";
import type { SavedColumns, SavedComparison } from "pelscope/work";
import type { Columns } from "../../../pkg/wasm/core/core.js";
import { Model } from "../components/model.js";
import { DEFAULT_CLIENT, Session } from "../components/session.js";

/** What a column should run. Without a label, the engine gives it one if it can. */
export interface Wanted {
  label?: string;
  script: string;
  server?: ServerName | null | undefined;
}

export interface Column extends ColumnView {
  /** A copy of the column's playground, for drawing. */
  session: Session;
}

/** The engine's comparison, with a session for each column that components can draw. */
export class Comparison extends Model {
  columns: Column[] = [];
  /** What went to every column. */
  later: ComparisonInput[] = [];
  /** The state before the variants. */
  readonly base: Session;
  readonly mostColumns: number;
  /** Its variants or its later input have changed since it was made, or it was saved so. */
  isEdited = false;
  readonly #engine: Columns;

  /** The comparison owns `base`, such as `session.playground.fork()`. */
  constructor(base: Playground, variants: Wanted[], lang: Lang, client = DEFAULT_CLIENT) {
    super();
    this.base = new Session(base, lang);
    this.base.client = client;
    this.#engine = Playground.engineOf(base).compare(client);
    this.mostColumns = this.#engine.most();
    this.setVariants(variants);
    this.isEdited = false;
  }

  /** Like the constructor, for columns that were saved. */
  static restore(base: Playground, saved: SavedColumns, lang: Lang): Comparison {
    const comparison = new Comparison(base, [], lang, saved.client);
    const engine = comparison.#engine;
    try {
      for (const { label, script, server, steps, end, client } of saved.variants) {
        engine.offer(label, script, server);
        engine.restoreColumn(steps, end, client);
      }
      for (const input of saved.later) {
        if (typeof input === "string") engine.restoreInput(input, 0);
        else engine.restoreInput(undefined, input);
      }
      comparison.#replaceColumns();
      comparison.isEdited = true;
      return comparison;
    } catch (error) {
      comparison.free();
      throw error;
    }
  }

  get lang(): Lang {
    return this.base.lang;
  }

  get overview(): Overview {
    return this.#first.overview;
  }

  get variants(): Wanted[] {
    return this.columns.map(({ variant }) => variant);
  }

  /** Forks afresh for each variant, and repeats the later input there. */
  setVariants(variants: Wanted[]): void {
    this.#change(() => {
      for (const { label = "", script, server } of variants)
        this.#engine.offer(label, script, server);
      this.#engine.setVariants();
      this.#replaceColumns();
    });
  }

  run(input: string): Steps | undefined {
    const { client, playground } = this.#first;
    return this.#change(() => {
      const { position } = playground;
      const notices = this.#engine.run(input);
      this.#updateColumns();
      this.#first.notices = notices;
      const steps = playground.stepsSince(position, { notices, client: this.#first.client });
      this.notify({ type: "run", input, client, steps });
      return steps;
    });
  }

  advance(ms: number): void {
    this.run(`:advance ${ms}ms`);
  }

  tick(ms: number): void {
    this.#change(() => {
      this.#engine.tick(ms);
      this.#updateColumns();
      this.notify({ type: "tick" });
    });
  }

  /** Takes back the last thing that went to every column. */
  undo(): void {
    this.pause();
    this.#change(() => {
      this.#engine.undo();
      this.#replaceColumns();
    });
  }

  assist(line: string): Assistance | undefined {
    return this.#first.assist(line);
  }

  save(): SavedComparison {
    const base = this.base.playground.fork();
    try {
      return { base: base.save(), ...this.saveColumns() };
    } finally {
      base.free();
    }
  }

  /** All but the base, which may be long and never changes. */
  saveColumns(): SavedColumns {
    const variants = this.columns.map(
      ({ variant, end, client, session: { playground, floor } }) => ({
        ...variant,
        server: variant.server ?? undefined,
        steps: playground.saveSteps(floor, playground.position),
        end: end - floor,
        client,
      }),
    );
    return { client: this.base.client, variants, later: this.later };
  }

  async setLang(lang: Lang): Promise<void> {
    await this.base.setLang(lang);
    this.attempt(() => {
      this.#engine.speakAs(Playground.engineOf(this.base.playground));
      this.#updateColumns();
    });
    this.notify({ type: "view" });
  }

  free(): void {
    this.pause();
    for (const { session } of this.columns) session.free();
    this.base.free();
    this.attempt(() => this.#engine.free());
  }

  get #first(): Session {
    return this.columns[0]?.session ?? this.base;
  }

  #change<Result>(change: () => Result): Result | undefined {
    if (!this.trapped) this.problem = undefined;
    this.isEdited = true;
    return this.attempt(change);
  }

  #replaceColumns(): void {
    for (const { session } of this.columns.splice(0)) session.free();
    this.#updateColumns();
    this.notify({ type: "history" });
  }

  #updateColumns(): void {
    this.later = this.#engine.later();
    this.columns = this.#engine.columns().map((view, index) => {
      const session = this.columns[index]?.session ?? this.#newSession();
      this.#engine.copyColumn(index, Playground.engineOf(session.playground));
      session.client = view.client;
      session.lang = this.lang;
      session.replace(session.playground);
      return { ...view, session };
    });
  }

  #newSession(): Session {
    const session = new Session(this.base.playground.fork(), this.lang);
    session.floor = this.base.overview.position;
    session.subscribe((change) => change.type === "error" && this.report(change.error));
    return session;
  }
}
