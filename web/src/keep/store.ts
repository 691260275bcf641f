// Saved work in IndexedDB: a small record for each piece, and its text in parts that are only added.
import { FORMAT, type SavedColumns, Unreadable } from "pelscope/work";

const STORES = ["work", "parts"];
/** The parts put in one task, so that saving a long history holds up no frame. */
const BATCH = 4;

export interface StoredComparison extends SavedColumns {
  /** A place in one of the piece's histories, or else a stored history. */
  base: { branch: number; position: number } | string;
}

/** What the text of a piece does not say. */
export interface State {
  position: number;
  client?: string | undefined;
  comparisons: Record<string, StoredComparison>;
  /** For the list of saved work: the history's length and its last command. */
  steps: number;
  line?: string | undefined;
}

export interface Saved extends State {
  id: string;
  format: number;
  name: string;
  /** Unix ms. */
  changed: number;
  parts: number;
}

export interface Stored {
  saved: Saved;
  parts: string[];
}

/** A record of format 1 had one history, one comparison and no name. */
interface Format1 extends Pick<Saved, "id" | "format" | "changed" | "position" | "steps"> {
  parts?: { history: number; base: number };
  comparison?: SavedColumns;
  key?: string;
}

let connection: Promise<IDBDatabase> | undefined;

function result<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function finished(transaction: IDBTransaction): Promise<void> {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve();
    transaction.onabort = () => reject(transaction.error ?? new Error("The write was aborted."));
  });
}

async function connect(): Promise<IDBDatabase> {
  const request = indexedDB.open("pelscope");
  request.onupgradeneeded = () => {
    request.result.createObjectStore("work", { keyPath: "id" });
    request.result.createObjectStore("parts");
  };
  const database = await result(request);
  database.onversionchange = () => database.close();
  return database;
}

interface Stores {
  transaction: IDBTransaction;
  work: IDBObjectStore;
  parts: IDBObjectStore;
}

/** A connection can be closed at any time, as when the site's data is cleared. It is then made again. */
async function begin(mode: IDBTransactionMode): Promise<Stores> {
  const isNew = connection === undefined;
  connection ??= connect();
  try {
    const transaction = (await connection).transaction(STORES, mode);
    const [work, parts] = STORES.map((name) => transaction.objectStore(name));
    return { transaction, work, parts };
  } catch (error) {
    connection = undefined;
    if (isNew) throw error;
    return begin(mode);
  }
}

const partsOf = (id: string, text: string): IDBKeyRange =>
  IDBKeyRange.bound([id, text, 0], [id, text, Infinity]);

/** For the list. Format 1 named a piece after its last key. */
function listed(record: Saved | Format1): Saved {
  const { key = "", ...rest } = record as Format1;
  return { name: key, comparisons: {}, ...rest, parts: Number(record.parts) };
}

/** The latest first. */
export async function listSaved(): Promise<Saved[]> {
  const all = await result<Saved[]>((await begin("readonly")).work.getAll());
  return all.map(listed).sort((a, b) => b.changed - a.changed);
}

export async function readSaved(id: string): Promise<Stored> {
  const { work, parts } = await begin("readonly");
  const texts = ["text", "history", "base"].map((text) =>
    result<string[]>(parts.getAll(partsOf(id, text))),
  );
  const [record, text, history, base] = await Promise.all([
    result<Saved | Format1 | undefined>(work.get(id)),
    ...texts,
  ] as const);
  if (!record) throw new Unreadable("deleted");
  if (record.format > FORMAT) throw new Unreadable("newer");
  if (record.format === 1) return fromFormat1(record as Format1, history, base);
  if (text.length !== record.parts) throw new Unreadable("damaged");
  return { saved: record as Saved, parts: text };
}

/** The result keeps format 1, which says that its next write must be whole. */
function fromFormat1(record: Format1, history: string[], base: string[]): Stored {
  if (history.length !== record.parts?.history || base.length !== record.parts.base) {
    throw new Unreadable("damaged");
  }
  const { id, format, name, changed, position, steps } = listed(record);
  const comparisons: State["comparisons"] = record.comparison
    ? { own: { ...record.comparison, base: base.join("") } }
    : {};
  return {
    saved: { id, format, name, changed, position, steps, comparisons, parts: 0 },
    parts: history,
  };
}

/**
 * Writes the record and adds the parts from `first` on: all of it or nothing. It rejects with a
 * `ConstraintError` if another tab has added parts. The result says whether there was a record.
 */
export async function writeSaved({ saved, parts: texts }: Stored, first: number): Promise<boolean> {
  const { transaction, work, parts } = await begin("readwrite");
  const { id } = saved;
  let next = first;
  const addSome = (): void => {
    const added = texts
      .slice(next, Math.min(next + BATCH, saved.parts))
      .map((text) => parts.add(text, [id, "text", next++]));
    // Without an explicit commit, closing the page would abort it.
    if (next < saved.parts) added[BATCH - 1].onsuccess = addSome;
    else transaction.commit();
  };
  const before = work.count(id);
  try {
    work.put(saved);
    if (first === 0) for (const old of ["history", "base"]) parts.delete(partsOf(id, old));
    addSome();
  } catch (error) {
    transaction.abort();
    throw error;
  }
  await finished(transaction);
  return before.result > 0;
}

export async function renameSaved(id: string, name: string): Promise<void> {
  const { transaction, work } = await begin("readwrite");
  const record = await result<Saved | undefined>(work.get(id));
  if (record) work.put({ ...record, name });
  await finished(transaction);
}

export async function deleteSaved(id: string): Promise<void> {
  const { transaction, work, parts } = await begin("readwrite");
  work.delete(id);
  // An array sorts after any string.
  parts.delete(IDBKeyRange.bound([id], [id, []]));
  await finished(transaction);
}
