import { html, type TemplateResult } from "lit";
import type { Suggestion } from "pelscope";
import { define, SessionElement } from "../components/element.js";
import { request } from "../components/events.js";
import { icon, iconButton } from "../components/icons.js";
import { styles } from "../styles/index.js";
import { FIRST_GROUP, KEY, refill } from "./example.js";
import { remember, stored } from "./preferences.js";
import { texts } from "./text/index.js";
import own from "./tour.css?inline";

const ROWS_SEARCHED = 20;

const OFFERS = [
  { text: "release", command: "XNACK", modes: ["SILENT", "FAIL", "FATAL"] },
  { text: "finish", command: "XACKDEL", modes: ["KEEPREF", "DELREF", "ACKED"] },
] as const;

interface Target {
  key: string;
  group: string;
  id: string;
  owner: string | null;
}

/** The headline modes, each one click away, on whichever entry is next in a consumer's hands. */
export class TourElement extends SessionElement {
  static override styles = styles(own);
  readonly #open = stored("tour") !== "closed";

  protected override render(): TemplateResult {
    const { tour } = texts.in(this.session.lang, this);
    const target = this.#target();
    const offer = ({ text, command, modes }: (typeof OFFERS)[number]) => html`
      <div class="offer" role="group" aria-label=${command}>
        <p><code>${command}</code><span class="muted">${tour[text]}</span></p>
        ${modes.map((mode) => html`<button class="mode" title=${tour.modes[mode]} @click=${() => this.#run(command, mode)}><code>${mode}</code><small aria-hidden="true">${tour.modes[mode]}</small></button>`)}
        ${iconButton("columns", tour.compare(command), () => this.#compare(command))}
      </div>`;
    return html`
      <details class="card" ?open=${this.#open} @toggle=${this.#toggled}>
        <summary><h2>${tour.title}</h2>${icon("down")}</summary>
        <p class="about muted">${target ? tour.target(target.id, target.owner, target.group) : tour.noTarget}</p>
        ${OFFERS.map(offer)}
      </details>`;
  }

  #toggled({ newState }: ToggleEvent): void {
    remember("tour", newState);
  }

  /** The selected entry, or else one near the top of a PEL. Without one, the example is refilled. */
  #target(): Target | undefined {
    const { stream, playground, entry } = this.session;
    if (!stream) return undefined;
    const { key, groups } = stream;
    // The example's other group is there to show what a deletion does to it, and is left alone.
    const example = key === KEY ? groups.find(({ name }) => name === FIRST_GROUP) : undefined;
    const group =
      example ?? groups.find(({ tally }) => tally.pending) ?? groups.find(({ records }) => records);
    if (!group) return undefined;
    const { name, tally } = group;
    const rows = playground.view.pending(key, name, 0, ROWS_SEARCHED);
    const held = rows.filter(({ owner, dangling }) => owner !== null && !dangling);
    const row =
      held.find(({ id }) => id === entry) ??
      held[0] ??
      (example && !tally.pending ? undefined : rows[0]);
    return row && { key, group: name, id: row.id, owner: row.owner };
  }

  #actions(command: string): Suggestion[] {
    const { session } = this;
    const actions = session.attempt(() => {
      if (!this.#target()) session.run(refill(session));
      const target = this.#target();
      return target && session.playground.view.actions(target.key, target.group, target.id);
    });
    return actions?.flat().filter(({ id }) => id.startsWith(`${command} `)) ?? [];
  }

  #run(command: string, mode: string): void {
    const action = this.#actions(command).find(({ id }) => id === `${command} ${mode}`);
    if (action) this.session.run(action.script);
  }

  #compare(command: string): void {
    const variants = this.#actions(command);
    const { client, overview } = this.session;
    request(this, "pel-compare", { variants, client, position: overview.position });
  }
}

define("pel-tour", TourElement);
