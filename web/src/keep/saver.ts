import type { Piece } from "./piece.js";
import { deleteSaved, listSaved, readSaved, renameSaved, type Saved } from "./store.js";

/** After a failure the wait doubles between these, since a retry may carry a whole history. */
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [1000, 30_000];
/** A write of up to this many characters is done before the browser has closed the page. */
const QUICK_CHARACTERS = 1 << 18;

/** What one tab tells the others about a piece. */
type News = { id: string } & ({ was: "written" | "deleted" } | { was: "renamed"; name: string });

export interface Listener {
  /** The piece on screen. */
  readonly piece: Piece;
  copyName(name: string): string;
  /** A piece now has another ID. */
  copied(piece: Piece): void;
  deleted(id: string, where: "here" | "elsewhere"): void;
  /** Saving has begun to fail with `error` or, without one, works again. */
  failing(error: unknown): void;
}

/** Writes pieces to storage, and holds on to each until it is there. */
export class Saver {
  /** They have changes that no write has taken yet. */
  readonly #waiting = new Set<Piece>();
  #writing: { piece: Piece; characters: number } | undefined;
  #draining: Promise<void> | undefined;
  #retryMs = 0;
  #wake: (() => void) | undefined;
  #hasAskedToPersist = false;
  readonly #listener: Listener;
  readonly #tabs = new BroadcastChannel("pelscope");

  constructor(listener: Listener) {
    this.#listener = listener;
    this.#tabs.onmessage = ({ data }: MessageEvent<News>) => this.#hear(data, "elsewhere");
  }

  get isFailing(): boolean {
    return this.#retryMs > 0;
  }

  save(piece: Piece): void {
    this.#waiting.add(piece);
    this.#draining ??= this.#drain();
  }

  /** Waits until all is saved or a write has failed, and says which. */
  async settle(): Promise<boolean> {
    while (this.#draining && !this.isFailing)
      await new Promise((resolve) => setTimeout(resolve, 10));
    return !this.isFailing;
  }

  /** Starts every write that is left, and says whether it is safe to close the page. */
  hurry(): boolean {
    const left = [...this.#waiting].reduce(
      (sum, piece) => sum + piece.unsent,
      this.#writing?.characters ?? 0,
    );
    if (this.isFailing || left > QUICK_CHARACTERS) return false;
    for (const piece of [...this.#waiting]) void this.#write(piece);
    return true;
  }

  /** The piece with this ID, if storage does not have all of it yet. */
  unsaved(id: string): Piece | undefined {
    return this.#unsaved.find((piece) => piece.id === id);
  }

  /** Every piece, saved or not, the latest first. */
  async list(): Promise<Saved[]> {
    const saved = await listSaved().catch((error) => {
      if (this.#unsaved.length) return [];
      throw error;
    });
    const unsaved = this.#unsaved.map((piece) => piece.stored.saved);
    return [...unsaved.reverse(), ...saved.filter(({ id }) => !this.unsaved(id))];
  }

  async partsOf(id: string): Promise<string[]> {
    return (this.unsaved(id) ?? (await readSaved(id))).parts;
  }

  async rename(id: string, name: string): Promise<void> {
    this.#tell({ id, was: "renamed", name });
    await renameSaved(id, name);
  }

  async delete(id: string): Promise<void> {
    this.#tell({ id, was: "deleted" });
    await deleteSaved(id);
    // There may be room now.
    this.#wake?.();
  }

  get #unsaved(): Piece[] {
    const writing = this.#writing ? [this.#writing.piece] : [];
    return [...new Set([...writing, ...this.#waiting])].filter((piece) => !piece.isDeleted);
  }

  #tell(news: News): void {
    this.#tabs.postMessage(news);
    this.#hear(news, "here");
  }

  #hear(news: News, where: "here" | "elsewhere"): void {
    for (const piece of [this.#listener.piece, ...this.#unsaved]) {
      if (piece.id !== news.id) continue;
      if (news.was === "renamed") piece.name = news.name;
      else if (news.was === "written") piece.isBehind = true;
      else this.#forget(piece);
    }
    if (news.was === "deleted") this.#listener.deleted(news.id, where);
  }

  /** A write from here may have crossed with the deletion, and brought the piece back. */
  #forget(piece: Piece): void {
    piece.isDeleted = true;
    deleteSaved(piece.id).catch(() => {});
  }

  async #drain(): Promise<void> {
    // A set's iterator also visits what is added meanwhile.
    for (const piece of this.#waiting) {
      await this.#write(piece);
      if (!this.isFailing) continue;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        setTimeout(resolve, this.#retryMs);
      });
    }
    this.#draining = undefined;
    // What could not be written may have been deleted.
    this.#succeed();
  }

  async #write(piece: Piece): Promise<void> {
    this.#waiting.delete(piece);
    if (piece.isDeleted || (piece.isBehind && !piece.hasNews)) return;
    if (piece.isBehind) {
      piece.becomeCopy(this.#listener.copyName(piece.name));
      this.#listener.copied(piece);
    }
    const writing = { piece, characters: piece.unsent };
    this.#writing = writing;
    try {
      if (!(await piece.write())) await this.#rewrite(piece);
      this.#tabs.postMessage({ id: piece.id, was: "written" } satisfies News);
      if (!this.#waiting.size || this.#waiting.has(piece)) this.#succeed();
      this.#askToPersist();
    } catch (error) {
      if (error instanceof DOMException && error.name === "ConstraintError") piece.isBehind = true;
      else this.#fail(error);
      this.save(piece);
    }
    if (this.#writing === writing) this.#writing = undefined;
  }

  /** The record had gone: the user deleted it meanwhile, or the browser cleared its storage. */
  async #rewrite(piece: Piece): Promise<void> {
    await deleteSaved(piece.id);
    piece.forgetStored();
    this.save(piece);
  }

  #fail(error: unknown): void {
    if (!this.isFailing) this.#listener.failing(error);
    this.#retryMs = Math.min(2 * this.#retryMs || FIRST_RETRY_MS, LAST_RETRY_MS);
  }

  #succeed(): void {
    if (this.isFailing) this.#listener.failing(undefined);
    this.#retryMs = 0;
  }

  /** Without this, a browser may clear the storage when it is short of room. */
  #askToPersist(): void {
    if (!this.#hasAskedToPersist) navigator.storage?.persist().catch(() => {});
    this.#hasAskedToPersist = true;
  }
}
