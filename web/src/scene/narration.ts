import { html, nothing, type TemplateResult } from "lit";
import { logOf } from "../components/log.js";
import { lineOf } from "../components/transcript.js";
import type { Drawing } from "./cards.js";

const LONGEST_LINE = 200;

/** The last step in words. A screen reader has them from the console. */
export function narrationView({ session, t, own, marksStep }: Drawing): TemplateResult {
  const { position } = session.overview;
  const [step] = marksStep ? logOf(session).read(session, position - 1, position) : [];
  if (!step) return html`<div class="narration"><p>${own.intro}</p></div>`;
  const { notes, advanced, reply } = step;
  const unexplained = advanced === null ? (reply.error ? reply.text : "") : own.timePasses;
  return html`
    <div class="narration ${notes.some(({ loss }) => loss) ? "loss" : ""}" aria-hidden="true">
      <code class="clip">${lineOf(t, step).slice(0, LONGEST_LINE)}</code>
      <p>
        ${notes.map(({ text, loss }) => html`<span class=${loss ? "loss" : ""}>${text}</span> `)}
        ${notes.length ? nothing : unexplained}
      </p>
    </div>`;
}
