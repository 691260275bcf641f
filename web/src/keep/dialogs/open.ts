import { html, nothing, type TemplateResult } from "lit";
import { saveHistory } from "../files.js";
import { openFile } from "../open-file.js";
import { refusal } from "../opening.js";
import { deleteSaved, listSaved, readSaved, type Saved } from "../store.js";
import { texts as keepTexts } from "../text/index.js";
import { Dialog } from "./dialog.js";

/** A file, a real stream, or work that this browser has saved. */
export class OpenDialog extends Dialog {
  protected readonly name = "open";
  #saved: Saved[] | undefined;
  /** The work whose Delete has been pressed once. */
  #doomed: string | undefined;

  protected override async prepare(): Promise<void> {
    this.#doomed = undefined;
    this.#saved = await listSaved().catch(() => {
      throw new Error(keepTexts.in(this.keeper.page.session.lang).storage.blocked);
    });
  }

  protected body(): TemplateResult {
    const text = this.text.open;
    const take = (file: File) => {
      this.close();
      void openFile(this.keeper, file);
    };
    const load = () => {
      this.close();
      this.goTo("load");
    };
    return html`
      <section>
        <p>${text.about}</p>
        <div class="row">
          ${this.chooser(text.choose, take, "primary")}
          <button aria-haspopup="dialog" @click=${load}>${this.text.load.title}</button>
        </div>
      </section>
      <section>
        <h3>${text.saved}</h3>
        ${this.#saved?.length === 0 ? html`<p class="muted">${text.none}</p>` : nothing}
        ${this.#saved?.length ? html`<ul class="saved">${this.#saved.map((saved) => this.#item(saved))}</ul>` : nothing}
        ${this.problemView()}
      </section>`;
  }

  #item({ id, key, steps, changed }: Saved): TemplateResult {
    const { keeper } = this;
    const { lang } = keeper.page.session;
    const text = this.text.open;
    const when = new Date(changed).toLocaleString(lang, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const act = (work: () => Promise<void>) => () =>
      this.attempt(() =>
        work().catch((error) => {
          if (error instanceof WebAssembly.RuntimeError) throw error;
          throw new Error(refusal(keepTexts.in(lang).saved, error).text);
        }),
      );
    const open = act(() => keeper.openSaved(id).then(() => this.close()));
    const save = act(async () => saveHistory((await readSaved(id)).history));
    const remove = async () => {
      if (this.#doomed !== id) this.#doomed = id;
      else await deleteSaved(id).then(() => this.prepare());
    };
    return html`
      <li>
        <div>
          <b class="clip">${key ?? text.noKeys}</b>
          <span class="muted">${text.steps(steps)} · ${when}${id === keeper.id ? ` · ${text.thisTab}` : ""}</span>
        </div>
        <button ?disabled=${id === keeper.id} @click=${open}>${text.open}</button>
        <button class="quiet" @click=${save}>${text.download}</button>
        <button class=${this.#doomed === id ? "danger" : "quiet"} @click=${() => this.attempt(remove)}>${this.#doomed === id ? text.reallyDelete : text.delete}</button>
      </li>`;
  }
}
