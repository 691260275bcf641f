import type { LogEntry, Playground } from "pelscope";
import type { Session } from "./session.js";

/** Steps kept beyond those on show, since fetching a past one takes it again from a checkpoint. */
const KEPT = 100;

/** A session's steps as a console shows them. Each is fetched from the engine once. */
export class Log {
  #entries = new Map<number, LogEntry>();
  #playground: Playground | undefined;
  #edition = "";

  /** The steps that lead from position `from` to position `to`. */
  read(session: Session, from: number, to: number): LogEntry[] {
    const { playground, lang, overview } = session;
    const edition = `${overview.branch} ${lang}`;
    const current = playground === this.#playground && edition === this.#edition;
    const known = current ? this.#entries : new Map<number, LogEntry>();
    const entries: LogEntry[] = [];
    for (let index = from; index < to; index++) {
      if (!known.has(index)) {
        let end = index + 1;
        while (end < to && !known.has(end)) end++;
        for (const entry of playground.view.log(index, end - index))
          known.set(entry.position - 1, entry);
      }
      const entry = known.get(index);
      if (entry) entries.push(entry);
    }
    // A clock move at the end of the history may still grow.
    if (known.get(overview.length - 1)?.advanced != null) known.delete(overview.length - 1);
    for (const index of known.keys()) {
      if (index < from - KEPT || index >= to + KEPT) known.delete(index);
    }
    this.#entries = known;
    this.#playground = playground;
    this.#edition = edition;
    return entries;
  }
}
const shared = new WeakMap<Session, Log>();

/** The log that a session's panels share. */
export function logOf(session: Session): Log {
  const log = shared.get(session) ?? new Log();
  shared.set(session, log);
  return log;
}
