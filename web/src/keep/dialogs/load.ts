import { html, nothing, type TemplateResult } from "lit";
import { createPlayground } from "pelscope";
import { type LoadedStream, loadStream } from "pelscope/rebuild";
import { readText } from "../files.js";
import { texts as keepTexts } from "../text/index.js";
import { Dialog } from "./dialog.js";

const COMMANDS = "redis-cli --no-raw XINFO STREAM orders FULL COUNT 0\nredis-cli --no-raw TIME";
/** A longer text is held out of sight, as a textarea would take seconds to lay it out. */
const SHOWN_CHARACTERS = 200_000;
const TYPING_MS = 200;
const EMPTY = { reply: "", key: "", clock: "" };

/** A pasted XINFO STREAM FULL reply, read as it is typed, then loaded as a history. */
export class LoadDialog extends Dialog {
  protected readonly name = "load";
  #fields = EMPTY;
  /** The last reading, so that loading a long reply does not read it again after its preview. */
  #last: { fields: typeof EMPTY; stream: LoadedStream } | undefined;
  #loaded: LoadedStream | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  override takeFile(file: File): Promise<void> {
    return this.attempt(async () => {
      this.#set("reply", await readText(file, keepTexts.in(this.keeper.page.session.lang)));
    });
  }

  protected override async prepare(): Promise<void> {
    // The language may have changed.
    this.#last = undefined;
    await this.#preview();
  }

  protected body(): TemplateResult {
    const text = this.text.load;
    const { reply, key, clock } = this.#fields;
    const loaded = this.#loaded;
    const [summary, ...caveats] = loaded?.notes ?? [];
    const edit = (name: "reply" | "key" | "clock") => (event: Event) =>
      this.#set(name, (event.target as HTMLInputElement).value);
    return html`
      <section>
        <p>${text.about}</p>
        ${this.copyable(text.commands, COMMANDS, 2)}
        ${
          reply.length > SHOWN_CHARACTERS
            ? html`<p class="held">${text.held(reply.length)} <button class="link" @click=${() => this.#set("reply", "")}>${text.clear}</button></p>`
            : html`<label>${text.reply}<textarea class="field mono" rows="8" wrap="off" autofocus spellcheck="false" autocapitalize="off" placeholder=${text.example} .value=${reply} @input=${edit("reply")} @paste=${this.#paste}></textarea></label>`
        }
        <div class="fields">
          <label>${text.key}<input class="field mono" spellcheck="false" autocapitalize="off" placeholder=${loaded?.key ?? text.automatic} .value=${key} @input=${edit("key")} /></label>
          <label>${text.clock}<input class="field mono" inputmode="numeric" placeholder=${loaded?.now ?? text.automatic} .value=${clock} @input=${edit("clock")} /></label>
        </div>
        ${this.problemView()}
        <div class="notes" role="status">
          ${loaded ? html`<p><b>${summary}</b><br /><span class="muted">${text.clockIs(new Date(loaded.now).toISOString())}</span></p>` : nothing}
          ${caveats.map((note) => html`<p class="note">${note}</p>`)}
        </div>
      </section>
      <div class="row foot">
        <span class="muted">${text.private}</span>
        ${this.chooser(text.choose, (file) => void this.takeFile(file))}
        <button class="primary" @click=${() => this.attempt(() => this.#load())}>${text.load}</button>
      </div>`;
  }

  readonly #paste = (event: ClipboardEvent): void => {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (pasted.length <= SHOWN_CHARACTERS) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = event.target as HTMLTextAreaElement;
    this.#set("reply", value.slice(0, selectionStart) + pasted + value.slice(selectionEnd));
  };

  #set(name: "reply" | "key" | "clock", value: string): void {
    this.#fields = { ...this.#fields, [name]: value };
    this.requestUpdate();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.attempt(() => this.#preview()), TYPING_MS);
  }

  async #preview(): Promise<void> {
    this.#loaded = undefined;
    if (this.#fields.reply.trim()) this.#loaded = await this.#read();
  }

  async #read(): Promise<LoadedStream> {
    const fields = this.#fields;
    if (this.#last?.fields === fields) return this.#last.stream;
    const { reply, key, clock } = fields;
    const { lang } = this.keeper.page.session;
    const now = clock.trim() ? Number(clock) : undefined;
    const stream = await loadStream(reply, { key: key || undefined, now, lang });
    this.#last = { fields, stream };
    return stream;
  }

  async #load(): Promise<void> {
    clearTimeout(this.#timer);
    const seen = this.#loaded?.notes ?? [];
    this.#loaded = undefined;
    const { history, notes, key } = await this.#read();
    const playground = await createPlayground({ history, lang: this.keeper.page.session.lang });
    this.#fields = EMPTY;
    this.#last = undefined;
    this.close();
    const news = notes.filter((note, i) => i === 0 || !seen.includes(note));
    this.keeper.open({ playground }, key, { text: this.text.load.done(news) });
  }
}
