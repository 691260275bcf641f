import type { Lang, Playground, Steps } from "pelscope";
import type { Change } from "../components/model.js";
import { DEFAULT_CLIENT, Session } from "../components/session.js";
import { type Command, commandsSince, isError, type Plan, plan } from "./plan.js";

/** A reader's way through an author's script, between whose steps they may type their own. */
export class Walkthrough {
  readonly session: Session;
  script = "";
  plan: Plan = { commands: [], notices: [] };
  /** Whether each of the author's commands gave an error when it last ran. */
  readonly failed: boolean[] = [];
  /** The state after the set-up. */
  #base: Playground;
  /** The position after each of the author's commands that the history holds. */
  #marks: number[] = [];
  #last = { position: 0, branch: 0 };

  /** It owns `base`, which speaks `lang`. */
  constructor(base: Playground, lang: Lang) {
    this.#base = base;
    this.session = new Session(base.fork(), lang);
    this.session.subscribe((change) => this.#follow(change));
  }

  /** How many of the author's commands have run. */
  get done(): number {
    const { position } = this.#last;
    return this.#marks.findLastIndex((mark) => mark <= position) + 1;
  }

  get total(): number {
    return this.plan.commands.length;
  }

  /** Starts afresh from the set-up, with this script. */
  open(script: string): void {
    const { session } = this;
    const old = session.playground;
    this.script = script;
    this.plan = { commands: [], notices: [] };
    this.#marks = [];
    session.pause();
    session.floor = this.#base.position;
    session.client = DEFAULT_CLIENT;
    session.replace(this.#base.fork());
    session.attempt(() => {
      old.free();
      this.plan = plan(this.#base, script);
    });
  }

  /** Goes forwards or back, to where `count` of the author's commands have run. */
  goTo(count: number): void {
    if (count < this.done) this.session.seek(this.#marks[count - 1] ?? this.session.floor);
    for (const command of this.plan.commands.slice(this.done, count)) {
      const steps = this.#take(command);
      if (!steps) return;
      this.failed[this.#marks.length] = steps.some(isError);
      this.#marks.push(this.session.playground.position);
    }
  }

  /** Moves to a new base, and takes the same steps from there. */
  rebase(base: Playground): void {
    const { playground, floor, client } = this.session;
    const taken = commandsSince(playground, floor);
    const marks = new Set(this.#marks);
    this.#base.free();
    this.#base = base;
    this.open(this.script);
    taken.forEach((command, index) => {
      if (marks.has(floor + index + 1)) this.goTo(this.done + 1);
      else this.#take(command);
    });
    this.session.setClient(client);
  }

  /** A new playground, in which the rest of the author's commands have run too. */
  ending(): Playground {
    const ending = new Session(this.session.playground.fork());
    for (const command of this.plan.commands.slice(this.done)) this.#take(command, ending);
    return ending.playground;
  }

  async setLang(lang: Lang): Promise<void> {
    await Promise.all([this.#base.setLang(lang), this.session.setLang(lang)]);
  }

  free(): void {
    this.session.attempt(() => this.#base.free());
    this.session.free();
  }

  #take({ line, client }: Command, session: Session = this.session): Steps | undefined {
    session.client = client ?? session.client;
    return session.run(line);
  }

  /** Marks go when their steps leave the history. */
  #follow({ type }: Change): void {
    if (type === "view" || type === "error") return;
    const { position, branch } = this.session.overview;
    if (type !== "history") this.#marks.length = this.done;
    else if (branch !== this.#last.branch) this.#marks = [];
    this.#last = { position, branch };
  }
}
