import { html, nothing } from "lit";
import { longName } from "./pill.js";
import type { Session } from "./session.js";
import type { Text } from "./text/index.js";

const KEYS_AS_BUTTONS = 4;
export const KEYS_LISTED = 200;

/** The way to show another key, if there is one. */
export function keyPicker(t: Text, session: Session): unknown {
  const { key, overview, playground } = session;
  if (key === undefined || overview.keyCount < 2) return nothing;
  const listed = playground.view.keys(0, KEYS_LISTED).map(({ name }) => name);
  const names = [...new Set([...listed, key])];
  if (names.length <= KEYS_AS_BUTTONS) {
    const button = (name: string) => html`
      <button
        class="quiet"
        aria-label=${name}
        aria-pressed=${name === key}
        @click=${() => session.selectKey(name)}
      >
        ${longName(name)}
      </button>`;
    return html`<div class="keys row" role="group" aria-label=${t.key}>${names.map(button)}</div>`;
  }
  const unlisted = overview.keyCount - names.length;
  const choose = (event: Event) => session.selectKey((event.target as HTMLSelectElement).value);
  return html`
    <select class="keys clip" aria-label=${t.key} @change=${choose}>
      ${names.map((name) => html`<option value=${name} .selected=${name === key}>${name}</option>`)}
      ${unlisted > 0 ? html`<option disabled>${t.more(unlisted)}</option>` : nothing}
    </select>`;
}
