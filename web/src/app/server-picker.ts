import { html, type PropertyDeclarations, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { ServerName } from "pelscope";
import { Playground } from "pelscope/playground";
import { define, SessionElement } from "../components/element.js";
import { styles } from "../styles/index.js";
import own from "./server-picker.css?inline";
import type { PageState } from "./state.js";
import { texts } from "./text/index.js";

/** The header's choice of the server that the playground answers as. */
export class ServerPicker extends SessionElement {
  static override styles = styles(own);
  static override properties: PropertyDeclarations = { page: { attribute: false } };
  declare page: PageState;

  get #servers(): [ServerName, string][] {
    return Playground.engineOf(this.session.playground).servers();
  }

  protected override render(): TemplateResult {
    const { server } = this.session.overview;
    const option = ([name, title]: [ServerName, string]) =>
      html`<option value=${name} .selected=${live(name === server)}>${title}</option>`;
    return html`
      <select aria-label=${texts.in(this.session.lang, this).server.label} @change=${this.#change}>
        ${this.#servers.map(option)}
      </select>`;
  }

  #change({ target }: Event): void {
    const { page } = this;
    const { playground, lang } = page.session;
    const text = texts.in(lang).server;
    const [before, server] = [playground.server, (target as HTMLSelectElement).value as ServerName];
    const title = new Map(this.#servers).get(server) ?? server;
    const changed = page.session.changeServer(server);
    this.requestUpdate();
    if (!changed) return;
    const { difference } = changed;
    if (difference === undefined) {
      page.say(playground.length ? { text: text.same(title) } : undefined);
      return;
    }
    const compare = () => page.compareServers([before]);
    page.go("playground");
    page.say({
      text: text.differs(title, difference + 1),
      action: { label: text.compare, run: compare },
    });
  }
}

define("pel-server-picker", ServerPicker);
