import {
  type Assistance,
  createPlayground,
  type Lang,
  type Notice,
  type Overview,
  type Playground,
  type Steps,
  type Suggestion,
} from "pelscope";
import { Model } from "../components/model.js";
import { DEFAULT_CLIENT, Session } from "../components/session.js";

/** A column as plain data. Its `script` is kept to be shown and edited; `steps` is what is run. */
export interface SavedVariant extends Suggestion {
  /** The lines of a stored history that follow the base. */
  steps: string;
  /** How many of those steps the variant itself took. */
  end: number;
  client: string;
}

export interface SavedVariants {
  client: string;
  variants: SavedVariant[];
  /** What went to all the columns afterwards: typed input, or a playing clock's milliseconds. */
  later: (string | number)[];
}

/** A comparison as plain data, for links and saved work. */
export interface SavedComparison extends SavedVariants {
  /** The stored history that every column starts from. */
  base: string;
}

export interface Column extends Suggestion {
  session: Session;
  /** The position after the variant itself. */
  end: number;
  /** What could not be read in the variant. */
  notices: Notice[];
}

export const MOST_COLUMNS = 6;

/** Variants of a command, each on its own fork of one state. Later input goes to them all. */
export class Comparison extends Model {
  columns: Column[] = [];
  later: SavedComparison["later"] = [];
  /** The state before the variants. */
  readonly base: Session;

  /** The comparison owns `base`, such as `session.playground.fork()`. */
  constructor(base: Playground, variants: Suggestion[], lang: Lang, client = DEFAULT_CLIENT) {
    super();
    this.base = new Session(base, lang);
    this.base.client = client;
    this.setVariants(variants);
  }

  static async restore(saved: SavedComparison, lang: Lang): Promise<Comparison> {
    const base = await createPlayground({ history: saved.base, lang });
    const comparison = new Comparison(base, [], lang, saved.client);
    comparison.later = [...saved.later];
    try {
      for (const variant of saved.variants.slice(0, MOST_COLUMNS)) comparison.#replay(variant);
    } catch (error) {
      comparison.free();
      throw error;
    }
    return comparison;
  }

  get lang(): Lang {
    return this.base.lang;
  }

  get overview(): Overview {
    return this.#first.overview;
  }

  get variants(): Suggestion[] {
    return this.columns.map(({ id, label, script }) => ({ id, label, script }));
  }

  /** Forks afresh for each variant, and repeats the later input there. */
  setVariants(variants: Suggestion[]): void {
    this.attempt(() => {
      const columns = variants.slice(0, MOST_COLUMNS).map((variant) => this.#column(variant));
      for (const { session } of this.columns) session.free();
      this.columns = columns;
      this.notify({ type: "history" });
    });
  }

  run(input: string): Steps | undefined {
    const { client } = this.#first;
    const [steps] = this.#toAll((session) => session.run(input));
    if (steps) {
      if (steps.length || steps.client !== client) this.later.push(input);
      this.notify({ type: "run", input, client, steps });
    }
    return steps;
  }

  advance(ms: number): void {
    this.run(`:advance ${ms}ms`);
  }

  tick(ms: number): void {
    this.#toAll((session) => session.tick(ms));
    const before = typeof this.later.at(-1) === "number" ? Number(this.later.pop()) : 0;
    this.later.push(before + ms);
    this.notify({ type: "tick" });
  }

  /** Takes back the last thing that went to all the columns. */
  undo(): void {
    this.pause();
    this.later.pop();
    this.setVariants(this.variants);
  }

  assist(line: string): Assistance | undefined {
    return this.#first.assist(line);
  }

  save(): SavedComparison {
    const { playground } = this.base;
    const base = playground.saveHeader() + playground.saveSteps(0, playground.position);
    return { base, ...this.saveVariants() };
  }

  /** All but the base, which may be long and never changes. */
  saveVariants(): SavedVariants {
    const variants = this.columns.map(({ id, label, script, end, session }) => {
      const { playground, floor, client } = session;
      const steps = playground.saveSteps(floor, playground.position);
      return { id, label, script, steps, end: end - floor, client };
    });
    return { client: this.base.client, variants, later: [...this.later] };
  }

  async setLang(lang: Lang): Promise<void> {
    await Promise.all(this.#sessions.map((session) => session.setLang(lang)));
    this.notify({ type: "view" });
  }

  free(): void {
    this.pause();
    for (const session of this.#sessions) session.free();
  }

  get #first(): Session {
    return this.columns[0]?.session ?? this.base;
  }

  get #sessions(): Session[] {
    return [this.base, ...this.columns.map(({ session }) => session)];
  }

  #toAll<Result>(call: (session: Session) => Result): Result[] {
    if (!this.trapped) this.problem = undefined;
    return this.columns.map(({ session }) => call(session));
  }

  #fork(): Session {
    const session = new Session(this.base.playground.fork(), this.lang);
    session.client = this.base.client;
    session.floor = this.base.overview.position;
    session.subscribe((change) => change.type === "error" && this.report(change.error));
    return session;
  }

  /** Adds a saved column strictly, so that it never depends on the rules for pastes. */
  #replay({ id, label, script, steps, end, client }: SavedVariant): void {
    const session = this.#fork();
    const column = { id, label, script, session, end: session.floor, notices: [] };
    this.columns.push(column);
    session.playground.replaySteps(steps);
    session.client = client;
    column.end = Math.min(session.floor + end, session.playground.position);
  }

  #column({ id, label, script }: Suggestion): Column {
    const session = this.#fork();
    const notices = session.run(script)?.notices ?? [];
    const end = session.overview.position;
    for (const input of this.later) {
      if (typeof input === "number") session.tick(input);
      else session.run(input);
    }
    return { id, label, script, session, end, notices };
  }
}
