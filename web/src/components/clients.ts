import { html, nothing, type TemplateResult } from "lit";
import type { ClientView } from "pelscope";
import { duration } from "./format.js";
import { icon, iconButton } from "./icons.js";
import { DEFAULT_CLIENT, type Session } from "./session.js";
import type { Text } from "./text/index.js";

const TABS_SHOWN = 50;

export function clientNames({ overview, client }: Session): string[] {
  const named = overview.clients.slice(0, TABS_SHOWN).map(({ name }) => name);
  return [...new Set([DEFAULT_CLIENT, ...named, client])];
}

/** A tab for each client, which says whether it is waiting. */
export function clientTabs(t: Text, session: Session): TemplateResult {
  const names = clientNames(session);
  const tab = (name: string) => {
    const state = session.overview.clients.find((client) => client.name === name);
    return html`
      <button
        class="quiet"
        aria-pressed=${name === session.client}
        title=${state?.waiting ?? name}
        @click=${() => session.setClient(name)}
      >
        <span class="clip">${name}</span>
        ${state?.waiting ? html`<span class="pill released">${icon("pending")}${t.waiting}</span>` : nothing}
        ${state?.queued == null ? nothing : html`<span class="pill noAck">MULTI</span>`}
        ${state?.resp3 ? html`<span class="pill skipped">RESP3</span>` : nothing}
      </button>`;
  };
  const add = () => {
    let number = 2;
    while (names.includes(`client${number}`)) number++;
    session.setClient(`client${number}`);
  };
  return html`
    <div class="clients" role="group" aria-label=${t.clients}>
      ${names.map(tab)}${iconButton("add", t.addClient, add)}
    </div>`;
}

function stateOf(t: Text, { name, waiting, until, queued }: ClientView, now: number): string {
  if (!waiting) return queued === null ? "" : t.queued(queued);
  return `${t.waits(name)} ${until === null ? "" : t.timesOut(duration(until - now, t.units))}`;
}

/** Why the current client will not answer at once, and the way out. */
export function clientStatus(t: Text, session: Session): unknown {
  const { clients, now } = session.overview;
  const client = clients.find(({ name }) => name === session.client);
  const text = client && stateOf(t, client, now);
  if (!text) return nothing;
  return html`
    <p class="note">
      <span>${text}</span>
      <button class="link" @click=${() => session.disconnect(client.name)}>${t.disconnect}</button>
    </p>`;
}
