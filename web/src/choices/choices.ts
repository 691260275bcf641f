import { html, nothing, type PropertyDeclarations, type TemplateResult } from "lit";
import type { Suggestion } from "pelscope";
import {
  addOrder,
  CRASH_MS,
  FIRST_GROUP,
  READERS,
  readNext,
  refill,
  SECOND_GROUP,
  takeOver,
} from "../app/example.js";
import { remember, stored } from "../app/preferences.js";
import { compareFromHere } from "../components/actions.js";
import { define, SessionElement } from "../components/element.js";
import { duration } from "../components/format.js";
import { icon } from "../components/icons.js";
import { styles } from "../styles/index.js";
import own from "./choices.css?inline";
import { actionsOn, isExample, nextToFinish, type Subject, subjectOf } from "./story.js";
import { type ChoiceText, texts } from "./text/index.js";

interface Choice {
  /** Why one would do it. */
  purpose: string;
  /** The command or mode that does it. */
  keyword: string;
  run: () => void;
}

/** A row of choices. */
interface Chapter {
  name: keyof ChoiceText["chapters"];
  label: string;
  choices: Choice[];
  /** The command whose modes the choices are. */
  command?: string;
}

const XNACK_MODES = ["SILENT", "FAIL", "FATAL"] as const;
const POLICIES = ["ACKED", "KEEPREF", "DELREF"] as const;

/** What can happen next to the entry in a consumer's hands, each one click away. */
export class ChoicesElement extends SessionElement {
  static override styles = styles(own);
  static override properties: PropertyDeclarations = { chosen: { state: true } };
  /** The one chapter that a small window shows. */
  declare chosen: Chapter["name"] | undefined;
  readonly #open = stored("tour") !== "closed";

  get #text(): ChoiceText {
    return texts.in(this.session.lang, this);
  }

  protected override render(): TemplateResult {
    const subject = subjectOf(this.session);
    const chapters = this.#chapters(subject);
    const shown = chapters.find(({ name }) => name === (this.chosen ?? "release")) ?? chapters[0];
    const tab = ({ name }: Chapter) => {
      const choose = () => {
        this.chosen = name;
      };
      return html`
        <button class="quiet" aria-pressed=${name === shown.name} @click=${choose}>
          ${this.#text.chapters[name]}
        </button>`;
    };
    return html`
      <details class="card" ?open=${this.#open} @toggle=${this.#toggled}>
        <summary><h2>${this.#headline(subject)}</h2>${icon("down")}</summary>
        ${chapters.map((chapter) => this.#row(chapter, chapter === shown))}
        <div class="tabs">${chapters.map(tab)}</div>
      </details>`;
  }

  /** The choices that the chosen server has. */
  #chapters(subject: Subject | undefined): Chapter[] {
    const text = this.#text;
    const { session } = this;
    const example = isExample(session);
    const worker = subject ? subject.owner : READERS[FIRST_GROUP];
    const others = example || !subject ? SECOND_GROUP : undefined;
    const action = (id: string, purpose: string): Choice => ({
      purpose,
      keyword: id.split(" ").at(-1) ?? id,
      run: () => this.#run(id),
    });
    const crash = {
      purpose: text.crashes(worker),
      keyword: this.t.clockMoved(duration(CRASH_MS, this.t.units)),
      run: () => session.advance(CRASH_MS),
    };
    const taker = worker === "bob" ? READERS[FIRST_GROUP] : "bob";
    const claim = example
      ? this.#command(text.takesOver(taker), takeOver(taker))
      : action("XCLAIM", text.anotherClaims);
    const finish = action("XACK", subject ? text.finishes(worker) : text.readsAndFinishes);
    const chapters: (Chapter | false)[] = [
      { name: "next", label: text.next, choices: [finish, crash, claim] },
      session.hasModes("XNACK") && {
        name: "release",
        label: subject ? text.handsBack(worker) : text.readsAndHandsBack,
        choices: XNACK_MODES.map((mode) => action(`XNACK ${mode}`, text[mode](worker))),
        command: "XNACK",
      },
      session.hasModes("XACKDEL")
        ? {
            name: "delete",
            label: subject ? text.deletes(worker) : text.readsAndDeletes,
            choices: POLICIES.map((mode) => action(`XACKDEL ${mode}`, text[mode](others))),
            command: "XACKDEL",
          }
        : !subject?.dangling && {
            name: "delete",
            label: text.deletesOnly,
            choices: [action("XDEL", text.XDEL)],
          },
      example && { name: "meanwhile", label: text.chapters.meanwhile, choices: this.#meanwhile() },
    ];
    return chapters.filter((chapter) => chapter !== false);
  }

  #headline(subject: Subject | undefined): string {
    const text = this.#text;
    if (!subject) return isExample(this.session) ? text.noWork : text.tryExample;
    const { id, owner, idle, group, dangling } = subject;
    if (dangling) return text.dangles(id, group);
    if (owner === null) return text.waits(id, group);
    const isSilent = idle !== null && idle >= CRASH_MS;
    return isSilent
      ? text.silent(owner, id, duration(idle, this.t.units))
      : text.works(owner, id, group);
  }

  /** The rest of the example's story: the producer, the next read, and the other group. */
  #meanwhile(): Choice[] {
    const text = this.#text;
    const { session } = this;
    const held = nextToFinish(session, SECOND_GROUP);
    const actions = held ? actionsOn(session, held) : [];
    const finish = actions.find(({ id }) => id === "XACKDEL ACKED") ?? actions[0];
    return [
      this.#command(text.arrives, addOrder(session)),
      this.#command(text.reads(READERS[FIRST_GROUP]), readNext(FIRST_GROUP)),
      held && finish
        ? this.#command(text.groupFinishes(SECOND_GROUP, held.id), finish.script)
        : this.#command(text.reads(READERS[SECOND_GROUP]), readNext(SECOND_GROUP)),
    ];
  }

  #command(purpose: string, script: string): Choice {
    return { purpose, keyword: script.split(" ")[0], run: () => this.session.run(script) };
  }

  #row({ label, choices, command }: Chapter, isChosen: boolean): TemplateResult {
    const button = ({ purpose, keyword, run }: Choice) => html`
      <button class="choice" @click=${run}><span>${purpose}</span> <code>${keyword}</code></button>`;
    const compare = (command: string) => html`
      <code>${command}</code>
      <button class="link" aria-label=${this.#text.compare(command)} @click=${() => this.#compare(command)}>
        ${icon("columns")} ${this.t.compare}
      </button>`;
    return html`
      <div class="choices ${isChosen ? "chosen" : ""}" role="group" aria-label=${label}>
        <p class="muted"><span class="clip">${label}</span> ${command ? compare(command) : nothing}</p>
        ${choices.map(button)}
      </div>`;
  }

  #toggled({ newState }: ToggleEvent): void {
    remember("tour", newState);
  }

  #actions(): Suggestion[] {
    const { session } = this;
    const actions = session.attempt(() => {
      if (!subjectOf(session)) session.run(refill(session));
      const subject = subjectOf(session);
      return subject && actionsOn(session, subject);
    });
    return actions ?? [];
  }

  #run(id: string): void {
    const action = this.#actions().find((it) => it.id === id);
    if (action) this.session.run(action.script);
  }

  #compare(command: string): void {
    const variants = this.#actions().filter(({ id }) => id.startsWith(`${command} `));
    compareFromHere(this, this.session, variants);
  }
}

define("pel-choices", ChoicesElement);
