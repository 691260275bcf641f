import { createPlayground, type Lang, type Playground } from "pelscope";
import type { LiveUpdate } from "../../../pkg/src/socket/live-page.js";
import { Session } from "../components/session.js";

const ONLY_CLOCK = /^(:advance \w+\n)+$/;

/**
 * A session that shows a copy of a server's history. Whatever the reader changes pauses it, and
 * changes only that copy. Nothing goes back to the server, and nothing is stored.
 */
export class LiveSession extends Session {
  following = true;
  link: "connecting" | "open" | "lost" = "connecting";
  /** The server's address, once it is known. */
  url = "";
  recording = true;
  /** A client has sent a command. A wall clock takes steps before that. */
  hasTraffic = false;
  /** The server's history, which goes on growing during a pause. */
  #latest: Playground;
  /** What `#latest` has that is not on show. */
  #news: "none" | "clock" | "steps" = "none";
  #isShowing = false;
  #key: string | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(playground: Playground, lang: Lang) {
    super(playground, lang);
    this.#latest = playground.fork();
    this.subscribe(({ type }) => {
      if (type !== "view" && !this.#isShowing) this.following = false;
    });
  }

  /** The steps that the server has taken. */
  get latestLength(): number {
    return this.#latest.length;
  }

  connect(address: string): void {
    const feed = new EventSource(address);
    feed.onmessage = ({ data }) => this.#inTurn(() => this.#take(JSON.parse(data)));
    feed.onerror = () =>
      this.#inTurn(() => {
        this.link = "lost";
        this.notify({ type: "view" });
      });
  }

  setFollowing(following: boolean): void {
    this.pause();
    this.following = following;
    this.#news = "steps";
    this.#show();
  }

  override selectKey(key: string): void {
    this.#key = key;
    super.selectKey(key);
  }

  override async setLang(lang: Lang): Promise<void> {
    await this.#inTurn(() => Promise.all([this.#latest.setLang(lang), super.setLang(lang)]));
  }

  #inTurn(work: () => unknown): Promise<unknown> {
    this.#queue = this.#queue.then(work).catch((error: Error) => this.report(error));
    return this.#queue;
  }

  async #take({ header, from, steps, url, recording }: LiveUpdate): Promise<void> {
    const old = this.#latest;
    if (header !== undefined) {
      this.#latest = await createPlayground({ history: header, lang: this.lang });
    } else if (from < old.length) {
      this.#latest = old.fork(from);
    }
    if (old !== this.#latest) old.free();
    this.#latest.replaySteps(steps);
    Object.assign(this, { link: "open", url, recording });
    const isOnlyClock = header === undefined && ONLY_CLOCK.test(steps);
    this.hasTraffic ||= steps !== "" && !ONLY_CLOCK.test(steps);
    if (this.#news === "none") requestAnimationFrame(() => this.#show());
    this.#news = isOnlyClock && this.#news !== "steps" ? "clock" : "steps";
  }

  #show(): void {
    const news = this.#news;
    this.#news = "none";
    this.#isShowing = true;
    if (!this.following || news === "none") this.notify({ type: "view" });
    // A tick does not scroll the console, or speak to a screen reader.
    else if (news === "clock") this.tick(this.#latest.now - this.playground.now);
    else this.#showLatest();
    this.#isShowing = false;
  }

  #showLatest(): void {
    const { playground, entry } = this;
    this.replace(this.#latest.fork());
    playground.free();
    if (this.#key === undefined || !this.playground.view.stream(this.#key)) return;
    super.selectKey(this.#key);
    this.selectEntry(entry);
  }
}
