// Reads a real stream in small pieces. docs/real-streams.md gives the format of the result.
import { isUtf8 } from "node:buffer";
import {
  type Command,
  type ConnectOptions,
  type RawReply,
  type Send,
  withServer,
} from "./connection.js";

export interface CaptureOptions extends ConnectOptions {
  /** Whether to include the entries' fields. The default is false. */
  payloads?: boolean | undefined;
  /** Called with how many pending entries have been read, and how many there are. */
  onProgress?: ((done: number, total: number) => void) | undefined;
}

const FORMAT = 1;
const PENDING_PER_READ = 1000;
/** Fewer, since an entry can be large. */
const ENTRIES_PER_READ = 100;
/** How many of the newest entries are read, and at most how many that a group has yet to read. */
const WINDOW = 1000;
/** The groups share this many unread entries. */
const ALL_UNREAD = 20_000;

/** A load takes 64 MiB. So the records and the payloads each stop at a share of that. */
const RECORD_BYTES = 32 << 20;
const PAYLOAD_BYTES = 20 << 20;
/** One payload must fit in a line of a history. */
const ENTRY_BYTES = 8 << 20;
/** About what a record takes beside its owner and its ID, which is there twice. */
const RECORD_FRAME_BYTES = 40;

type Row = RawReply[];

/** A capture of the stream at `key`, as text for `loadStream` and `diagnose`. Node only. */
export function capture(url: string, key: string, options: CaptureOptions = {}): Promise<string> {
  return withServer(url, options, (send) => new Capture(send, key, options).take());
}

class Capture {
  readonly #send: Send;
  readonly #key: string;
  readonly #options: CaptureOptions;
  /** By ID, each as the file has it. */
  readonly #entries = new Map<string, RawReply>();
  readonly #gone = new Set<string>();
  readonly #pages: { group: RawReply; time: string; rows: Row[] }[] = [];
  #recordBytes = 0;
  #payloadBytes = 0;
  #done = 0;
  #total = 0;

  constructor(send: Send, key: string, options: CaptureOptions) {
    this.#send = send;
    this.#key = key;
    this.#options = options;
  }

  async take(): Promise<string> {
    const groups = groupsOf((await this.#counters()).stream);
    const [info] = await this.#send(["INFO", "server"]);
    for (const group of groups) this.#total += Number(field(group, "pel-count"));
    for (const group of groups) await this.#readPending(group);
    this.#options.onProgress?.(this.#done, this.#done);

    // The counters are read after the records, so that no record is newer than they are.
    const { stream, time } = await this.#counters();
    const first = field(stream, "entries") as Row;
    if (first.length) first[0] = this.#stored(first[0] as Row);
    const allUnread = await this.#readWindows(stream);
    const later = (await this.#counters()).stream;
    const isSame = (name: string) => String(field(stream, name)) === String(field(later, name));
    const file = {
      pelscope: "capture",
      format: FORMAT,
      key: Buffer.from(this.#key),
      time,
      server: String(info).match(/^(redis|valkey)_version:[\d.]+/gm) ?? [],
      stream,
      allUnread: isSame("length") && isSame("entries-added") ? allUnread : [],
      pending: this.#pages,
      entries: [...this.#entries.values()],
      gone: [...this.#gone],
    };
    return JSON.stringify(printable(file));
  }

  /** With COUNT 1, FULL is small, and shows every counter and consumer as of one moment. */
  async #counters(): Promise<{ stream: Row; time: string }> {
    const [stream, time] = (await this.#send(
      ["XINFO", "STREAM", this.#key, "FULL", "COUNT", 1],
      ["TIME"],
    )) as Row[];

    return { stream, time: milliseconds(time) };
  }

  async #readPending(info: Row): Promise<void> {
    const group = field(info, "name") as Buffer;
    const pending = (start: string, end: string): Command => [
      "XPENDING",
      ...[this.#key, group, start, end, PENDING_PER_READ],
    ];
    // Workers may add records as fast as they are read, so the reading has an end of its own.
    let left = Number(field(info, "pel-count")) + PENDING_PER_READ;
    for (let start = "-"; left > 0; left -= PENDING_PER_READ) {
      this.#options.onProgress?.(this.#done, Math.max(this.#total, this.#done + 1));
      const [time, rows] = await this.#unlessGroupIsGone(["TIME"], pending(start, "+"));
      const ids = rows.map(idOf);
      if (!ids.length) return;
      await this.#lookUp(ids);

      // An entry may have been acknowledged and deleted in between. That is not a dangling record.
      let kept = rows;
      if (ids.some((id) => this.#gone.has(id))) {
        const [again] = await this.#unlessGroupIsGone(pending(ids[0], ids[ids.length - 1]));
        const still = new Set(again.map(idOf));
        kept = rows.filter((row) => still.has(idOf(row)));
      }
      this.#pages.push({ group, time: milliseconds(time), rows: kept });
      this.#done += ids.length;
      for (const [id, owner] of kept as Buffer[][]) {
        this.#recordBytes += 2 * id.length + owner.length + RECORD_FRAME_BYTES;
      }
      if (ids.length < PENDING_PER_READ || this.#recordBytes > RECORD_BYTES) return;
      start = `(${ids[ids.length - 1]}`;
    }
  }

  async #unlessGroupIsGone(...commands: Command[]): Promise<Row[][]> {
    try {
      return (await this.#send(...commands)) as Row[][];
    } catch (error) {
      if (!(error as Error).message.startsWith("NOGROUP")) throw error;
      return commands.map(() => []);
    }
  }

  /** One read for each, so that the cost follows the pending entries and not what lies between. */
  async #lookUp(ids: string[]): Promise<void> {
    const wanted = ids.filter((id) => !this.#entries.has(id) && !this.#gone.has(id));
    for (let at = 0; at < wanted.length; at += ENTRIES_PER_READ) {
      const some = wanted.slice(at, at + ENTRIES_PER_READ);
      const reads = some.map((id): Command => ["XRANGE", this.#key, id, id, "COUNT", 1]);
      const found = (await this.#send(...reads)) as Row[][];
      for (const [index, [entry]] of found.entries()) {
        if (entry) this.#entries.set(some[index], this.#stored(entry));
        else this.#gone.add(some[index]);
      }
    }
  }

  /** Reads the newest entries, and each group's next ones. Returns the groups that have no more. */
  async #readWindows(stream: Row): Promise<RawReply[]> {
    const last = String(field(stream, "last-generated-id"));
    await this.#readRange("XREVRANGE", last, "-", WINDOW);
    const groups = groupsOf(stream);
    const most = Math.min(WINDOW, ALL_UNREAD / groups.length);
    const complete = [];
    for (const group of groups) {
      const cursor = String(field(group, "last-delivered-id"));
      if (await this.#readRange("XRANGE", cursor, last, most)) complete.push(field(group, "name"));
    }
    return complete;
  }

  /** Reads about `most` entries from `start` towards `end`, and says whether it got there. */
  async #readRange(name: string, start: string, end: string, most: number): Promise<boolean> {
    for (let from = start, count = 0; count <= most; count += ENTRIES_PER_READ) {
      const read: Command = [name, this.#key, from, end, "COUNT", ENTRIES_PER_READ];
      const [rows] = (await this.#send(read)) as Row[][];
      for (const row of rows) {
        if (!this.#entries.has(idOf(row))) this.#entries.set(idOf(row), this.#stored(row));
      }
      if (rows.length < ENTRIES_PER_READ || idOf(rows[rows.length - 1]) === end) return true;
      from = `(${idOf(rows[rows.length - 1])}`;
    }
    return false;
  }

  /** The only place where an entry's fields can get into the file. */
  #stored(entry: Row): RawReply {
    if (!this.#options.payloads) return idOf(entry);
    const size = Buffer.byteLength(JSON.stringify(printable(entry)));
    if (size > Math.min(ENTRY_BYTES, PAYLOAD_BYTES - this.#payloadBytes)) return idOf(entry);
    this.#payloadBytes += size;
    return entry;
  }
}

const idOf = (row: Row) => String(row[0]);

const groupsOf = (stream: Row) => field(stream, "groups") as Row[];

function field(pairs: Row, name: string): RawReply {
  const at = pairs.findIndex((item, index) => index % 2 === 0 && String(item) === name);
  return at < 0 ? null : pairs[at + 1];
}

function milliseconds([seconds, microseconds]: Row): string {
  return String(Number(seconds) * 1000 + Math.floor(Number(microseconds) / 1000));
}

/** Turns bytes into text that loses nothing, as `Bytes::from_label` reads it. */
function printable(value: unknown): unknown {
  if (Buffer.isBuffer(value)) {
    const isText = isUtf8(value) && !value.includes("\ufffd");
    const text = value.toString(isText ? "utf8" : "latin1").replaceAll("\\", "\\\\");
    return isText
      ? text
      : text.replace(/[\x80-\xff]/g, (c) => `\\x${c.charCodeAt(0).toString(16)}`);
  }
  if (Array.isArray(value)) return value.map(printable);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, printable(item)]));
}
