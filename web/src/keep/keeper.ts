import { isRoute, type Message, type Page } from "../app/page.js";
import { saveHistory } from "./files.js";
import { forgetLink, type Restored, refusal, restore, restoreLink, start } from "./opening.js";
import { Slot } from "./slot.js";
import { type Snapshot, Snapshots, workOf } from "./snapshot.js";
import { listSaved, readSaved } from "./store.js";
import { reloadAfter, rememberSource, type Source } from "./tab.js";
import { type Text, texts } from "./text/index.js";
import { checkWork } from "./work.js";

/** Saves the page's work as it changes, opens other work, and restores the page after a trap. */
export class Keeper {
  readonly page: Page;
  readonly #snapshots = new Snapshots();
  /** The work as it last was after being drawn without a trap. */
  #good: Snapshot | undefined;
  /** Absent until the user changes something. */
  #slot: Slot | undefined;
  #changed = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #trapped = false;
  #failing = false;

  constructor(page: Page) {
    this.page = page;
    if (start.slot) this.#writeTo(start.slot);
    if (start.fromLink) void this.#welcome();
    page.subscribe((change) => {
      if (change.type === "error" && change.trapped) void this.#recover();
      else if (change.type !== "view" && change.type !== "error") this.#schedule(true);
    });
    addEventListener("hashchange", () => void this.#followLink());
    addEventListener("pagehide", () => {
      if (this.#changed) this.#capture();
      void this.#slot?.flush();
    });
    this.#schedule(false);
  }

  /** The saved work that this tab is writing to. */
  get id(): string | undefined {
    return this.#slot?.id;
  }

  get #text(): Text {
    return texts.in(this.page.session.lang);
  }

  /** Shows other work, and leaves what is saved as it is. Work with no `source` is saved at once. */
  open(opened: Restored, source?: Source): void {
    const { playground } = opened;
    const { position, length } = playground;
    if (this.#changed) this.#capture();
    this.#slot = undefined;
    // The page takes only the steps up to the position.
    playground.seek(length);
    this.page.say(undefined);
    this.page.open(opened);
    if (position < length) this.page.session.seek(position);
    if (!source) return;
    this.#changed = false;
    rememberSource(source);
  }

  async openSaved(id: string): Promise<void> {
    const work = checkWork(workOf(await readSaved(id)));
    const opened = await restore(work, this.page.session.lang);
    forgetLink();
    this.open({ ...opened, message: { text: this.#text.savedOpened } }, { id });
  }

  async #followLink(): Promise<void> {
    if (isRoute(location.hash)) return;
    const link = location.hash.slice(1);
    try {
      this.open(await restoreLink(link, this.page.session.lang), { link });
      await this.#welcome();
    } catch (error) {
      this.refuse(refusal(this.#text.link, error), error);
    }
  }

  /** Says why something did not open, unless the engine trapped on it. */
  refuse(message: Message, error: unknown): void {
    if (error instanceof WebAssembly.RuntimeError) this.page.session.report(error);
    else this.page.say(message);
  }

  /** Tells someone who came by a link that their own work is still there. */
  async #welcome(): Promise<void> {
    const [latest] = await listSaved().catch(() => []);
    if (!latest) return;
    const { linkOpened, backToWork, saved } = this.#text;
    const run = () => this.openSaved(latest.id).catch((e) => this.refuse(refusal(saved, e), e));
    this.page.say({ text: linkOpened, action: { label: backToWork, run } });
  }

  /** A timer runs after the change has been drawn, which may be what traps. */
  #schedule(changed: boolean): void {
    this.#changed ||= changed;
    this.#timer ??= setTimeout(() => this.#capture());
  }

  #capture(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#trapped) return;
    const taken = this.page.session.attempt(() => this.#snapshots.take(this.page));
    if (!taken) return;
    this.#good = taken.snapshot;
    if (!this.#changed) return;
    this.#changed = false;
    forgetLink();
    const slot = this.#slot && !taken.unrelated ? this.#slot : this.#writeTo(new Slot());
    slot.save(taken.snapshot);
  }

  #writeTo(slot: Slot): Slot {
    this.#slot = slot;
    rememberSource({ id: slot.id, own: true });
    slot.onwritten = (error) => {
      const { full, blocked, again } = this.#text.storage;
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      if (error && !this.#failing) this.#offerFile(isFull ? full : blocked);
      if (!error && this.#failing) this.page.say({ text: again });
      this.#failing = error !== undefined;
    };
    return slot;
  }

  #offerFile(text: string): void {
    const run = () => saveHistory(this.#good?.history ?? []);
    const action = this.#good && { label: this.#text.saveFile, run };
    this.page.say({ text, warning: true, action });
  }

  async #recover(): Promise<void> {
    if (this.#trapped) return;
    this.#trapped = true;
    const good = this.#good;
    try {
      if (good) reloadAfter({ work: (await this.#slot?.flush()) ? undefined : workOf(good) });
      else if (!start.gaveUp) reloadAfter({ atOpening: true });
      else this.#offerFile(this.#text.trap.stopped);
    } catch {
      // The work is neither saved nor small enough to hand over.
      this.#offerFile(this.#text.trap.stopped);
    }
  }
}
