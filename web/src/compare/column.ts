// One column of a comparison: its outcome, its steps and its tables.
import { html, nothing, type TemplateResult } from "lit";
import type { Cost, LogEntry } from "pelscope";
import { differs } from "../components/differences.js";
import { icon } from "../components/icons.js";
import { Log } from "../components/log.js";
import type { Model } from "../components/model.js";
import "../components/pending.js";
import type { Session } from "../components/session.js";

import type { Text } from "../components/text/index.js";
import { lineOf, noteView, repliesView } from "../components/transcript.js";
import type { Column } from "./comparison.js";

const LATER_STEPS_SHOWN = 8;
const GROUPS_SHOWN = 4;

const ICONS: Record<Cost, Parameters<typeof icon>[0]> = {
  nothing: "acknowledged",
  repeated: "released",
  atRisk: "dangling",
  refused: "dangling",
  lost: "dropped",
  differs: "columns",
};

export interface ColumnSteps {
  /** The steps that the column leads with. */
  own: LogEntry[];
  later: LogEntry[];
  /** Later steps that are too far back to show. */
  unshown: number;
}

const logs = new WeakMap<Session, Map<number | "later", Log>>();

export function stepsOf({ session, shown, end }: Column): ColumnSteps {
  const known = logs.get(session) ?? new Map();
  logs.set(session, known);
  const read = (name: number | "later", from: number, to: number): LogEntry[] => {
    if (!known.has(name)) known.set(name, new Log());
    return known.get(name).read(session, from, to);
  };
  const { position } = session.overview;
  const from = Math.max(end, position - LATER_STEPS_SHOWN);
  const own = shown.flatMap((index) => read(index, index, index + 1));
  return { own, later: read("later", from, position), unshown: from - end };
}

export function verdictView({ verdict: { cost, title, reason } }: Column): TemplateResult {
  return html`
    <div class="verdict cost-${cost}">
      <b>${icon(ICONS[cost])} ${title}</b>
      ${reason ? html`<p>${reason}</p>` : nothing}
    </div>`;
}

const answer = (entry?: LogEntry) => entry && [entry.reply.text, entry.blocked, entry.woken];

/** A step's reply, marked if the same step in the other columns has another, and its notes. */
export function resultView(
  t: Text,
  entry: LogEntry,
  peers: (LogEntry | undefined)[],
  target?: Model,
): TemplateResult {
  const mark = differs(answer(entry), peers.map(answer)) ? "differs" : "";
  return html`
    <div class="reply ${mark}"><div>${repliesView(t, entry)}</div></div>
    ${entry.notes.map((note) => noteView(note, target))}`;
}

export function lineView(t: Text, entry: LogEntry): TemplateResult {
  return html`<p class="mono line">${entry.client === null ? "" : "> "}${lineOf(t, entry)}</p>`;
}

/** The groups that any column's steps were about, and then others while there is room. */
export function groupsToDraw(session: Session, columns: Column[]): string[] {
  const all = session.stream?.groups.map(({ name }) => name) ?? [];
  const involved = all.filter((name) => columns.some(({ groups }) => groups.includes(name)));
  const drawn = [...new Set([...involved, ...all])].slice(
    0,
    Math.max(GROUPS_SHOWN, involved.length),
  );
  return all.filter((name) => drawn.includes(name));
}

export function tablesView(session: Session, columns: Column[]): TemplateResult {
  const peers = columns.length ? columns.map((column) => column.session) : [session];
  const pel = (name: string) =>
    html`<pel-pending .session=${session} .peers=${peers} .group=${name}></pel-pending>`;
  return html`${groupsToDraw(session, columns).map(pel)}`;
}
