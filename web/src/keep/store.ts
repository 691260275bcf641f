// Saved work in IndexedDB: a small record for each piece of work, and its histories in parts.
import type { Snapshot } from "./snapshot.js";
import { FORMAT, Unreadable } from "./work.js";

const TEXTS = ["history", "base"] as const;
type TextName = (typeof TEXTS)[number];
const STORES = ["work", "parts"];
/** The parts put in one task, so that saving a long history holds up no frame. */
const BATCH = 16;

export interface Saved extends Omit<Snapshot, TextName> {
  id: string;
  format: number;
  /** Unix ms. */
  changed: number;
  parts: Record<TextName, number>;
}

/** For each history, the first part that the store may not have. */
export type Unsaved = Record<TextName, number>;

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
    transaction.onabort = () => reject(transaction.error);
  });
}

async function connect(): Promise<IDBDatabase> {
  const request = indexedDB.open("pelscope");
  request.onupgradeneeded = () => {
    request.result.createObjectStore("work", { keyPath: "id" });
    request.result.createObjectStore("parts");
  };
  const database = await result(request);
  // Clearing the site's data closes it.
  database.onclose = database.onversionchange = () => {
    database.close();
    connection = undefined;
  };
  return database;
}

async function begin(mode: IDBTransactionMode) {
  connection ??= connect();
  const transaction = (await connection).transaction(STORES, mode);
  const [work, parts] = STORES.map((name) => transaction.objectStore(name));
  return { transaction, work, parts };
}

const partsFrom = (id: string, name: TextName, first: number): IDBKeyRange =>
  IDBKeyRange.bound([id, name, first], [id, name, Infinity]);

/** The latest first. */
export async function listSaved(): Promise<Saved[]> {
  const all = await result<Saved[]>((await begin("readonly")).work.getAll());
  return all.sort((a, b) => b.changed - a.changed);
}

export async function readSaved(id: string): Promise<Snapshot> {
  const { work, parts } = await begin("readonly");
  const [saved, history, base] = await Promise.all([
    result<Saved | undefined>(work.get(id)),
    result<string[]>(parts.getAll(partsFrom(id, "history", 0))),
    result<string[]>(parts.getAll(partsFrom(id, "base", 0))),
  ]);
  if (saved && saved.format > FORMAT) throw new Unreadable("newer");
  if (history.length !== saved?.parts?.history || base.length !== saved.parts.base) {
    throw new Unreadable("damaged");
  }
  return { ...saved, history, base };
}

/** Writes all of it or nothing. The result says whether there was a record before. */
export async function writeSaved(id: string, now: Snapshot, unsaved: Unsaved): Promise<boolean> {
  const { transaction, work, parts } = await begin("readwrite");
  const { history, base, ...rest } = now;
  const counts = { history: history.length, base: base.length };
  const before = work.count(id);
  work.put({ ...rest, id, format: FORMAT, changed: Date.now(), parts: counts } satisfies Saved);
  const queue = TEXTS.flatMap((name) => {
    const first = unsaved[name];
    parts.delete(partsFrom(id, name, first));
    return now[name].slice(first).map((text, i) => ({ text, key: [id, name, first + i] }));
  });
  const putSome = (): void => {
    const puts = queue.splice(0, BATCH).map(({ text, key }) => parts.put(text, key));
    // Without an explicit commit, closing the page would abort it.
    if (queue.length) puts[BATCH - 1].onsuccess = putSome;
    else transaction.commit();
  };
  try {
    putSome();
  } catch (error) {
    transaction.abort();
    throw error;
  }
  await finished(transaction);
  return before.result > 0;
}

export async function deleteSaved(id: string): Promise<void> {
  const { transaction, work, parts } = await begin("readwrite");
  work.delete(id);
  for (const name of TEXTS) parts.delete(partsFrom(id, name, 0));
  await finished(transaction);
}
