import { html, nothing, type TemplateResult } from "lit";
import { snippets } from "../../embed/snippets.js";
import { saveHistory } from "../files.js";
import { writeLinkIfShort } from "../link.js";
import { Dialog } from "./dialog.js";

interface Shared {
  link: string;
  element: string;
  iframe: string;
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
    const work = {
      history: playground.save(),
      position: playground.position,
      comparison: (page.shownComparison ?? page.comparison)?.save(),
    };
    const fragment = await writeLinkIfShort({ ...work, showComparison: comparing });
    if (fragment === undefined) {
      this.#shared = "tooLong";
      return;
    }
    const comparison = comparing ? work.comparison : undefined;
    this.#shared = {
      link: new URL(`#${fragment}`, location.href).href,
      comparing,
      hasUnseen: !comparing && work.comparison !== undefined,
      ...(await snippets({ ...work, comparison })),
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

  #ready({ link, element, iframe, comparing, hasUnseen }: Shared): TemplateResult {
    const text = this.text.share;
    return html`
      <section>
        <p>${text.about}</p>
        ${this.copyable(text.link, link, 1, "primary")}
        <p class="note warning">${text.holdsData} ${hasUnseen ? text.holdsComparison : nothing}</p>
      </section>
      <section>
        <h3>${text.embed}</h3>
        <p class="muted">${comparing ? text.embedsComparison : text.embedsSteps}</p>
        ${this.copyable(text.element, element, 4)}
        <p class="muted">${text.iframeAbout}</p>
        ${this.copyable(text.iframe, iframe, 1)}
      </section>`;
  }
}
