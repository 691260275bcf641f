import { html, nothing, type TemplateResult } from "lit";
import type { ServerName } from "pelscope";
import { Playground } from "pelscope/playground";
import type { LoadedStream } from "pelscope/rebuild";
import { readText } from "../files.js";
import { texts as keepTexts } from "../text/index.js";
import { Dialog } from "./dialog.js";
import { openInSlices, StreamLoader } from "./loading.js";

const CAPTURE = "pelscope capture redis://localhost:6379 orders > orders.json";
const COMMANDS = ["XINFO STREAM orders FULL COUNT 1000", "TIME", "INFO server"]
  .map((command) => `redis-cli --no-raw ${command}`)
  .join("\n");
/** A longer text is held out of sight, as a textarea would take seconds to lay it out. */
const SHOWN_CHARACTERS = 200_000;
const TYPING_MS = 200;
const EMPTY = { reply: "", key: "", clock: "", server: "" };

type Fields = typeof EMPTY;

/** A capture or pasted replies, read as they are typed, then loaded as a new piece of work. */
export class LoadDialog extends Dialog {
  protected readonly name = "load";
  readonly #loader = new StreamLoader();
  #fields = EMPTY;
  /** The latest reading, which Load shares with the preview. */
  #reading: { fields: Fields; stream: Promise<LoadedStream> } | undefined;
  #previewed: LoadedStream | undefined;
  #busy: "reading" | "loading" | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  override takeFile(file: File): Promise<void> {
    return this.attempt(async () => {
      this.#set("reply", await readText(file, keepTexts.in(this.keeper.page.session.lang)));
    });
  }

  protected override async prepare(): Promise<void> {
    // The language may have changed.
    this.#reading = undefined;
    await this.#preview();
  }

  protected body(): TemplateResult {
    const text = this.text.load;
    const load = () => this.attempt(() => this.#load());
    return html`
      <section>
        <p>${text.about}</p>
        ${this.copyable(text.capture, CAPTURE, 1)}
        <p>${text.withoutInstalling}</p>
        ${this.copyable(text.commands, COMMANDS, 3)}
        ${this.#replyField()} ${this.#options()} ${this.problemView()}
        <div class="notes" role="status">${this.#notes()}</div>
      </section>
      <div class="row foot">
        <span class="muted">${text.private}</span>
        ${this.chooser(text.choose, (file) => void this.takeFile(file))}
        <button class="primary" @click=${load}>${text.load}</button>
      </div>`;
  }

  #replyField(): TemplateResult {
    const text = this.text.load;
    const { reply } = this.#fields;
    if (reply.length > SHOWN_CHARACTERS) {
      const clear = html`<button class="link" @click=${() => this.#set("reply", "")}>${text.clear}</button>`;
      return html`<p class="held">${text.held(reply.length)} ${clear}</p>`;
    }
    return html`
      <label>
        ${text.reply}
        <textarea
          class="field mono" rows="5" wrap="off" autofocus spellcheck="false" autocapitalize="off"
          placeholder=${text.example} .value=${reply} @input=${this.#edit("reply")} @paste=${this.#paste}
        ></textarea>
      </label>`;
  }

  #options(): TemplateResult {
    const text = this.text.load;
    const { key, clock, server } = this.#fields;
    const servers = Playground.engineOf(this.keeper.page.session.playground).servers();
    const option = ([name, title]: string[]) =>
      html`<option value=${name} .selected=${name === server}>${title}</option>`;
    return html`
      <div class="fields">
        <label>
          ${text.key}
          <input
            class="field mono" spellcheck="false" autocapitalize="off"
            placeholder=${this.#previewed?.key ?? text.automatic} .value=${key} @input=${this.#edit("key")}
          />
        </label>
        <label>
          ${text.clock}
          <input
            class="field mono" inputmode="numeric"
            placeholder=${this.#previewed?.now ?? text.automatic} .value=${clock} @input=${this.#edit("clock")}
          />
        </label>
        <label>
          ${text.server}
          <select class="field"
            @change=${this.#edit("server")}>${[["", text.automatic], ...servers].map(option)}</select>
        </label>
      </div>`;
  }

  #notes(): unknown {
    const text = this.text.load;
    if (this.#busy) return html`<p class="muted">${text[this.#busy]}</p>`;
    if (!this.#previewed) return nothing;
    const [summary, ...caveats] = this.#previewed.notes;
    const clock = text.clockIs(new Date(this.#previewed.now).toISOString());
    return html`
      <p><b>${summary}</b><br /><span class="muted">${clock}</span></p>
      ${caveats.map((note) => html`<p class="note">${note}</p>`)}`;
  }

  readonly #edit = (name: keyof Fields) => (event: Event) =>
    this.#set(name, (event.target as HTMLInputElement).value);

  readonly #paste = (event: ClipboardEvent): void => {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (pasted.length <= SHOWN_CHARACTERS) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = event.target as HTMLTextAreaElement;
    this.#set("reply", value.slice(0, selectionStart) + pasted + value.slice(selectionEnd));
  };

  #set(name: keyof Fields, value: string): void {
    this.#fields = { ...this.#fields, [name]: value };
    this.requestUpdate();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.attempt(() => this.#preview()), TYPING_MS);
  }

  async #preview(): Promise<void> {
    if (this.#busy === "loading") return;
    const fields = this.#fields;
    this.#previewed = undefined;
    this.#busy = fields.reply.trim() ? "reading" : undefined;
    if (!this.#busy) return;
    const [result] = await Promise.allSettled([this.#read()]);
    // A later edit, or Load, has taken over.
    if (fields !== this.#fields || this.#busy !== "reading") return;
    this.#busy = undefined;
    if (result.status === "rejected") throw result.reason;
    this.#previewed = result.value;
  }

  #read(): Promise<LoadedStream> {
    const fields = this.#fields;
    if (this.#reading?.fields !== fields) {
      const { lang } = this.keeper.page.session;
      const options = {
        key: fields.key || undefined,
        now: fields.clock.trim() ? Number(fields.clock) : undefined,
        server: (fields.server || undefined) as ServerName | undefined,
        lang,
      };
      this.#reading = { fields, stream: this.#loader.load(fields.reply, options) };
    }
    return this.#reading.stream;
  }

  async #load(): Promise<void> {
    if (this.#busy === "loading") return;
    clearTimeout(this.#timer);
    const seen = this.#previewed?.notes ?? [];
    this.#previewed = undefined;
    this.#busy = "loading";
    try {
      const { history, notes, key } = await this.#read();
      const playground = await openInSlices(history, this.keeper.page.session.lang);
      // Closing the dialog calls the load off.
      if (!this.isOpen) return playground.free();
      this.#fields = EMPTY;
      this.#reading = undefined;
      this.#loader.stop();
      this.close();
      // The first two say what was loaded, and as which server.
      const news = notes.filter((note, index) => index < 2 || !seen.includes(note));
      this.keeper.open({ playground }, key, { text: this.text.load.done(news) });
    } finally {
      this.#busy = undefined;
    }
  }
}
