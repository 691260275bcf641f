import { FORMAT } from "pelscope/work";
import { type State, type Stored, writeSaved } from "./store.js";

const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * A piece of work as plain data: one history, all that is set aside from it, and its comparisons.
 * Any tab may add to it. One that finds that another has done so goes on in a copy.
 */
export class Piece {
  id = newId();
  name = "";
  readonly parts: string[] = [];
  state: State = { position: 0, comparisons: {}, steps: 0 };
  changed = Date.now();
  /** It belongs in storage. The example, a link and an empty start do not until they are changed. */
  isKept = false;
  isDeleted = false;
  /** Another tab has added to what is stored. */
  isBehind = false;
  /** It has steps or comparisons that are not stored. A new position alone is not worth a copy. */
  hasNews = false;
  /** How many parts are stored, or on their way. */
  #sent = 0;
  #hasRecord = false;

  /** Goes on from what is stored. Work of format 1 takes its text afresh from the engine. */
  static from({ saved, parts }: Stored): Piece {
    const { id, name, changed, format } = saved;
    const piece = Object.assign(new Piece(), { id, name, changed, isKept: true });
    piece.#hasRecord = true;
    if (format === FORMAT) for (const part of parts) piece.#sent = piece.parts.push(part);
    return piece;
  }

  get stored(): Stored {
    const { id, name, changed, state, parts } = this;
    return { saved: { ...state, id, name, changed, format: FORMAT, parts: parts.length }, parts };
  }

  /** The characters that the next write will carry. */
  get unsent(): number {
    return this.parts.slice(this.#sent).reduce((sum, part) => sum + part.length, 0);
  }

  /** Takes the page's work as it is now, and says whether that is a change. */
  update(parts: string[], state: State): boolean {
    const differs = (a: unknown, b: unknown) => JSON.stringify(a) !== JSON.stringify(b);
    const isNews = parts.length > 0 || differs(state.comparisons, this.state.comparisons);
    const isChange =
      isNews || state.position !== this.state.position || state.client !== this.state.client;
    this.parts.push(...parts);
    this.state = state;
    this.hasNews ||= isNews;
    return isChange;
  }

  /** Leaves what is stored to the other tab. */
  becomeCopy(name: string): void {
    Object.assign(this, { id: newId(), name, isBehind: false });
    this.#sent = 0;
    this.#hasRecord = false;
  }

  /** The result is false if the piece had been deleted. What was just written must then go too. */
  async write(): Promise<boolean> {
    const [first, hadRecord, hadNews] = [this.#sent, this.#hasRecord, this.hasNews];
    // Every write adds a part, since a part that is already there is how another tab is noticed.
    if (first === this.parts.length) this.parts.push("");
    this.#sent = this.parts.length;
    this.hasNews = false;
    this.changed = Date.now();
    try {
      const existed = await writeSaved(this.stored, first);
      this.#hasRecord = true;
      return existed || !hadRecord;
    } catch (error) {
      this.#sent = Math.min(this.#sent, first);
      this.hasNews ||= hadNews;
      throw error;
    }
  }

  /** For when the browser's storage has been cleared under it. */
  forgetStored(): void {
    this.#sent = 0;
    this.#hasRecord = false;
  }
}
