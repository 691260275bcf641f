import { html, nothing, type TemplateResult } from "lit";
import type { Suggestion } from "pelscope";
import { request } from "./events.js";
import type { Session } from "./session.js";
import type { Text } from "./text/index.js";

export interface ActionHandlers {
  run: (action: Suggestion, event: Event) => void;
  /** Offers to compare a command's modes. */
  compare?: ((variants: Suggestion[], event: Event) => void) | undefined;
}

/** Asks whatever holds `from` to compare `variants` from the session's present state. */
export function compareFromHere(from: Element, session: Session, variants: Suggestion[]): void {
  const { client, overview } = session;
  request(from, "pel-compare", { variants, client, position: overview.position });
}

/** One command of `view.actions`, with a button for each of its modes. */
export function actionsView(
  t: Text,
  actions: Suggestion[],
  { run, compare }: ActionHandlers,
): TemplateResult {
  const [command] = actions[0].id.split(" ");
  const name = t.commands[command] ?? command;
  const hasModes = actions.length > 1;
  const button = (action: Suggestion) => {
    const purpose = t.purposes[action.label];
    return html`
      <button
        title=${action.script}
        aria-description=${purpose ?? nothing}
        @click=${(event: Event) => run(action, event)}
      >
        ${purpose ? html`<small aria-hidden="true">${purpose}</small>` : nothing}${action.label}
      </button>`;
  };
  const compareLink = html`
    <button class="link" @click=${(event: Event) => compare?.(actions, event)}>${t.compare}</button>`;
  return html`
    <div class="row actions" role="group" aria-label=${name}>
      <p><code>${command}</code> <span class="muted">${hasModes ? name : ""}</span></p>
      ${actions.map(button)}${compare && hasModes ? compareLink : nothing}
    </div>`;
}
