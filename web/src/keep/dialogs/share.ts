import { html, nothing, type TemplateResult } from "lit";
import { writeLinkIfShort } from "pelscope/link";
import { Playground } from "pelscope/playground";
import type { Comparison } from "../../compare/comparison.js";
import { type Snippets, snippets } from "../../embed/snippets.js";
import { saveHistory } from "../files.js";
import { OWN } from "../page.js";
import { Dialog } from "./dialog.js";

/** Some chat tools cut a message at this length. */
const CHAT_CHARACTERS = 2000;
const KEYS_LISTED = 20;

/** The keys that a link's steps name, and one more if there are too many to list. */
function keysIn(playground: Playground, comparison: Comparison | undefined): string[] {
  const sessions = comparison
    ? [comparison.base, ...comparison.columns.map(({ session }) => session)]
    : [];
  const all = [playground, ...sessions.map((session) => session.playground)];
  return [...new Set(all.flatMap((one) => Playground.engineOf(one).keysNamed(KEYS_LISTED + 1)))];
}

interface Shared extends Snippets {
  keys: string[];
  link: string;

  comparing: boolean;
  /** The link has a comparison that is not on screen, whose data is easy to forget. */
  hasUnseen: boolean;
}

/** A link to the whole of the work, and the HTML that embeds it. */
export class ShareDialog extends Dialog {
  protected readonly name = "share";
  #shared: Shared | "tooLong" | undefined;

  protected override async prepare(): Promise<void> {
    const { page } = this.keeper;
    const { playground } = page.session;
    this.#shared = undefined;
    const comparing = page.shownComparison !== undefined;
    const included = page.shownComparison ?? page.changedComparisons[OWN];
    const work = {
      history: playground.save(),
      position: playground.position,
      client: page.session.client,
      comparison: included?.save(),
    };
    const fragment = await writeLinkIfShort({ ...work, showComparison: comparing });
    if (fragment === undefined) {
      this.#shared = "tooLong";
      return;
    }
    const comparison = comparing ? work.comparison : undefined;
    this.#shared = {
      link: new URL(`#${fragment}`, location.href).href,
      keys: keysIn(playground, included),
      comparing,
      hasUnseen: !comparing && work.comparison !== undefined,
      ...(await snippets(
        comparison && included ? included.base.playground : playground,
        comparison,
      )),
    };
  }

  protected body(): TemplateResult {
    const shared = this.#shared;
    const waiting = this.problem ? nothing : html`<p class="muted">${this.text.working}</p>`;
    return html`
      ${this.problemView()}
      ${shared === "tooLong" ? this.#tooLong() : shared ? this.#ready(shared) : waiting}`;
  }

  #tooLong(): TemplateResult {
    const { text } = this;
    const save = () => saveHistory([this.keeper.page.session.playground.save()]);
    return html`
      <section>
        <p class="note warning">${text.share.tooLong}</p>
        <div><button class="primary" @click=${save}>${text.export.saveScript}</button></div>
      </section>`;
  }

  #ready({ keys, link, fence, element, iframe, comparing, hasUnseen }: Shared): TemplateResult {
    const text = this.text.share;
    const listed = keys.slice(0, KEYS_LISTED).join(", ") + (keys.length > KEYS_LISTED ? ", …" : "");
    return html`
      <section>
        <p>${text.about}</p>
        ${this.copyable(text.link, link, 1, "primary")}
        ${link.length > CHAT_CHARACTERS ? html`<p class="note warning">${text.longForChat(link.length)}</p>` : nothing}
        <p class="note warning">${text.holdsData} ${hasUnseen ? text.holdsComparison : nothing}</p>
        ${keys.length ? html`<p>${text.keys} <code>${listed}</code></p>` : nothing}
      </section>
      <section>
        <h3>${text.embed}</h3>
        <p class="muted">${comparing ? text.embedsComparison : text.embedsSteps}</p>
        ${this.copyable(text.element, element, 4)}
        <p class="muted">${text.fenceAbout}</p>
        ${this.copyable(text.fence, fence, 3)}
        <p class="muted">${text.iframeAbout}</p>
        ${this.copyable(text.iframe, iframe, 1)}
      </section>`;
  }
}
