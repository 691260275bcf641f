import { html, nothing, type TemplateResult } from "lit";
import type { LogEntry, Note, Notice, Printed, Shown } from "pelscope";
import { duration } from "./format.js";
import { icon } from "./icons.js";
import type { Model } from "./model.js";
import type { Text } from "./text/index.js";

const NOTICES_SHOWN = 20;
const LONGEST_TITLE = 600;

/** A sentence. Its suggestions are offered if there is something to run them on. */
export function noteView(note: Note, target?: Model): TemplateResult {
  const { text, warning, loss, suggestions } = note;
  const offer = ({ label, script }: Note["suggestions"][number]) =>
    html`
    <button class="link" title=${script.slice(0, LONGEST_TITLE)} @click=${() => target?.run(script)}>
      ${label}
    </button>`;
  return html`
    <p class="note ${warning ? "warning" : ""} ${loss ? "loss" : ""}">
      ${warning ? icon("dangling") : nothing}<span>${text}</span>${target ? suggestions.map(offer) : nothing}
    </p>`;
}

export function warningView(text: string): TemplateResult {
  return noteView({ text, warning: true, loss: false, suggestions: [] });
}

/** What the engine refused, and what the last input dropped or rewrote, failures first. */
export function noticesView(t: Text, notices: Notice[], target: Model): TemplateResult {
  const { problem } = target;
  const sorted = [...notices].sort((a, b) => Number(b.failed) - Number(a.failed));
  const unshown = notices.length - NOTICES_SHOWN;
  const noticeView = ({ line, note }: Notice) =>
    noteView({ ...note, text: `${t.line(line)} ${note.text}` }, target);
  return html`
    ${sorted.slice(0, NOTICES_SHOWN).map(noticeView)}
    ${unshown > 0 ? html`<p class="muted">${t.more(unshown)}</p>` : nothing}
    ${problem ? warningView(problem.message) : nothing}`;
}

export function lineOf(t: Text, { advanced, line }: LogEntry): string {
  return advanced === null ? line : t.clockMoved(duration(advanced, t.units));
}

function printed({ text, cut, error }: Printed): unknown {
  return text ? html`<pre class=${error ? "error" : ""}>${text}${cut ? "\n…" : ""}</pre>` : nothing;
}

/** Whether the reply agrees with the one in the paste. Where it differs, that one is shown too. */
function shownView(t: Text, { agrees, text }: Shown): TemplateResult {
  return agrees
    ? html`<p class="agrees">${icon("acknowledged")} ${t.agrees}</p>`
    : html`${warningView(t.differsFromPaste)}<pre class="pasted">${text}</pre>`;
}

/** A step's reply, and those of the waiting clients that it answered. */
export function repliesView(t: Text, entry: LogEntry): TemplateResult {
  const { reply, blocked, woken, wokenCount } = entry;
  const unshown = wokenCount - woken.length;
  return html`
    ${blocked ? html`<pre>${t.blocked}</pre>` : printed(reply)}
    ${entry.shown ? shownView(t, entry.shown) : nothing}
    ${woken.map((answer) => html`<p class="woken">${t.woken(answer.client)}</p>${printed(answer)}`)}
    ${unshown ? html`<p class="woken">${t.moreWoken(unshown)}</p>` : nothing}`;
}

/** A step as a screen reader announces it. */
export function spoken(t: Text, { reply, blocked, woken, notes }: LogEntry): string {
  return [
    blocked ? t.blocked : reply.text,
    ...woken.map(({ client, text }) => `${t.woken(client)} ${text}`),
    ...notes.map(({ text }) => text),
  ].join("\n");
}
