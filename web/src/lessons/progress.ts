const PREFIX = "pelscope.lesson.";
const FORMAT = 1;

export type StorageProblem = "blocked" | "damaged" | "newer";

export interface Progress {
  done: Set<string>;
  problem: StorageProblem | undefined;
}

/** Lessons that were passed in this tab and could not be stored. */
const unsaved = new Set<string>();

function readRecord(id: string): "absent" | "done" | StorageProblem {
  try {
    const stored = localStorage.getItem(PREFIX + id);
    if (stored === null) return "absent";
    const record: { format?: unknown; done?: unknown } | null = JSON.parse(stored);
    if (typeof record?.format === "number" && record.format > FORMAT) return "newer";
    return record?.format === FORMAT && record.done === true ? "done" : "damaged";
  } catch (error) {
    return error instanceof SyntaxError ? "damaged" : "blocked";
  }
}

export function readProgress(ids: string[]): Progress {
  const progress: Progress = { done: new Set(unsaved), problem: undefined };
  for (const id of ids) {
    const record = readRecord(id);
    if (record === "done") progress.done.add(id);
    else if (record === "absent" && unsaved.has(id)) progress.problem ??= "blocked";
    else if (record !== "absent") progress.problem ??= record;
  }
  return progress;
}

/** Each lesson has a key of its own, so two tabs never write over each other's progress. */
export function markDone(id: string): void {
  unsaved.add(id);
  if (readRecord(id) === "newer") return;
  try {
    localStorage.setItem(PREFIX + id, JSON.stringify({ format: FORMAT, done: true }));
    unsaved.delete(id);
  } catch {
    // It stays in `unsaved`, and `readProgress` reports that.
  }
}
