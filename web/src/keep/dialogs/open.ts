import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import { saveHistory } from "../files.js";
import { openFile } from "../open-file.js";
import { refusal } from "../opening.js";
import type { Saved } from "../store.js";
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
    await this.#list();
  }

  async #list(): Promise<void> {
    this.#saved = await this.keeper.saver.list().catch(() => {
      throw new Error(keepTexts.in(this.keeper.page.session.lang).storage.blocked);
    });
  }

  protected body(): TemplateResult {
    const text = this.text.open;
    const saved = this.#saved;
    const items = repeat(
      saved ?? [],
      ({ id }) => id,
      (one) => this.#item(one),
    );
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
        ${saved?.length === 0 ? html`<p class="muted">${text.none}</p>` : nothing}
        ${saved?.length ? html`<ul class="saved">${items}</ul>` : nothing}
        <p class="muted">${text.lasting}</p>
        ${this.problemView()}
      </section>`;
  }

  #item(saved: Saved): TemplateResult {
    const { id, name, steps, changed, line } = saved;
    const { keeper } = this;
    const text = this.text.open;
    const when = new Date(changed).toLocaleString(keeper.page.session.lang, {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const about = [text.steps(steps), when, id === keeper.id && text.thisTab].filter(Boolean);
    const rename = ({ target }: Event) => {
      const field = target as HTMLInputElement;
      field.value = field.value.trim() || name;
      void this.#act(id, () => keeper.saver.rename(id, field.value).then(() => this.#list()));
    };
    return html`
      <li>
        <div>
          <input class="name" aria-label=${text.name} title=${text.rename} maxlength="200"
            .value=${name} @change=${rename} />
          <span class="muted">${about.join(" · ")}</span>
          ${line ? html`<code class="muted clip">${line}</code>` : nothing}
        </div>
        ${this.#doomed === id ? this.#confirmation(id) : this.#actions(id)}
      </li>`;
  }

  #actions(id: string): TemplateResult {
    const { keeper } = this;
    const text = this.text.open;
    const open = () => this.#act(id, () => keeper.switchTo({ id }).then(() => this.close()));
    const save = () => this.#act(id, async () => saveHistory(await keeper.saver.partsOf(id)));
    return html`
      <button ?disabled=${id === keeper.id} @click=${open}>${text.open}</button>
      <button class="quiet" @click=${save}>${text.download}</button>
      <button class="quiet" @click=${once(() => this.#ask(id))}>${text.delete}</button>`;
  }

  #confirmation(id: string): TemplateResult {
    const text = this.text.open;
    const remove = () =>
      this.#act(id, () => this.keeper.saver.delete(id).then(() => this.prepare()));
    return html`
      <button class="danger" @click=${once(remove)}>${text.reallyDelete}</button>
      <button class="quiet cancel" @click=${once(() => this.#ask(undefined))}>${text.cancel}</button>`;
  }

  async #ask(id: string | undefined): Promise<void> {
    this.#doomed = id;
    this.requestUpdate();
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(".cancel")?.focus();
  }

  #act(id: string, work: () => Promise<void>): Promise<void> {
    return this.attempt(() =>
      work().catch(async (error) => {
        const { text } = refusal({ id }, error, this.keeper.page.session.lang);
        await this.#list();
        throw new Error(text);
      }),
    );
  }
}

/** The second click of a double click would land on whatever has replaced the button. */
function once(act: () => unknown): (event: MouseEvent) => void {
  return ({ detail }) => detail <= 1 && act();
}
