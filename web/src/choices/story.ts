// Where the story stands: which entry the choices are about.
import type { PendingRow, Suggestion } from "pelscope";
import { FIRST_GROUP, KEY } from "../app/example.js";
import type { Session } from "../components/session.js";

const ROWS_SEARCHED = 20;

export interface Subject extends PendingRow {
  key: string;
  group: string;
}

/** Whether the stream on show is the example's, or what the user has made of it. */
export function isExample({ stream, overview }: Session): boolean {
  const hasGroup = stream?.groups.some(({ name }) => name === FIRST_GROUP);
  return stream?.key === KEY && !!hasGroup && !overview.loaded;
}

/** The selected entry, or else one near the top of a PEL. Without one, the example is refilled. */
export function subjectOf(session: Session): Subject | undefined {
  const { stream, playground, entry } = session;
  if (!stream) return undefined;
  const { key, groups } = stream;
  // The example's other group is there to show what a deletion does to it, and is left alone.
  const example = isExample(session) ? groups.find(({ name }) => name === FIRST_GROUP) : undefined;
  const group =
    example ?? groups.find(({ tally }) => tally.pending) ?? groups.find(({ records }) => records);
  if (!group) return undefined;
  const rows = playground.view.pending(key, group.name, 0, ROWS_SEARCHED);
  const last = playground.view.pending(key, group.name, Math.max(0, group.records - 1), 1);
  const held = [...rows, ...last].filter(({ owner, dangling }) => owner !== null && !dangling);
  const row = held.find(({ id }) => id === entry) ?? held[0] ?? (example ? undefined : rows[0]);
  return row && { ...row, key, group: group.name };
}

/** What the chosen server can do with the subject. */
export function actionsOn({ playground }: Session, { key, group, id }: Subject): Suggestion[] {
  return playground.view.actions(key, group, id).flat();
}
/** The entry that `group` should finish next: one that the first group is done with, if any. */
export function nextToFinish({ playground, stream }: Session, group: string): Subject | undefined {
  const held = playground.view.pending(KEY, group, 0, ROWS_SEARCHED);
  const column = stream?.groups.findIndex(({ name }) => name === FIRST_GROUP) ?? 0;
  const done = playground.view
    .rows(KEY, 0, ROWS_SEARCHED)
    .filter(({ cells }) => cells[column]?.standing === "acknowledged");
  const row = held.find(({ id }) => done.some((entry) => entry.id === id)) ?? held[0];
  return row && { ...row, key: KEY, group };
}
