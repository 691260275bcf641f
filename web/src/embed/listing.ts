import { html, nothing, type TemplateResult } from "lit";
import type { Mark } from "pelscope/example/walk";
import { icon } from "../components/icons.js";
import type { Text } from "./text/index.js";
import type { Walkthrough } from "./walkthrough.js";

/** The lines drawn on each side of the next command. */
const AROUND = 200;
/** For colour only: any prompt, the first word, and the rest. */
const PARTS = /^(\s*(?:\S*>\s+)?)(\S*)(.*)/s;
const ICONS = { ran: "acknowledged", failed: "close", mismatch: "dangling" } as const;

function commandText(text: string): TemplateResult {
  const [, prompt, name, rest] = PARTS.exec(text) ?? [];
  return html`<code><span class="muted">${prompt}</span><b>${name}</b>${rest}</code>`;
}

/** The script as its author wrote it, with a mark beside each command that runs up to it. */
export function listing(t: Text, walk: Walkthrough, stepping: boolean): TemplateResult {
  const { done, author, session } = walk;
  const { places, script } = author;
  const lines = script.split("\n");
  const next = stepping ? places[done]?.line : undefined;
  const above = Math.max(0, (next ?? lines.length) - AROUND);
  const end = above + 2 * AROUND;
  const from = places.findLastIndex(({ line }) => line <= above) + 1;
  const indexAt = new Map(places.slice(from, from + 2 * AROUND).map(({ line }, at) => [line, at]));
  const marks = session.attempt(() => author.marks(walk.playground, from, 2 * AROUND)) ?? [];

  const runButton = (line: number, count: number, mark: Mark | undefined): TemplateResult => {
    const label = t.runToLine(line);
    const shape = mark ? ICONS[mark] : line === next ? "play" : "unread";
    // Step and Step back do the same from the keyboard, in two stops and not one for each line.
    return html`
      <button class="quiet" tabindex="-1" title=${label} aria-label=${label}
        @click=${() => walk.goTo(count)}>${icon(shape)}</button>`;
  };
  const row = (text: string, offset: number): TemplateResult => {
    const line = above + offset + 1;
    const index = indexAt.get(line);
    // What is not a command is a comment, prose or a written reply.
    if (index === undefined) {
      return html`<div class="line"><span></span><code class="muted">${text}</code></div>`;
    }
    return html`
      <div class="line ${marks[index] ?? ""}" aria-current=${line === next ? "step" : nothing}>
        ${stepping ? runButton(line, from + index + 1, marks[index]) : html`<span></span>`}
        ${commandText(text)}
      </div>`;
  };
  const gap = html`<div class="line muted"><span></span>…</div>`;
  return html`
    <div class="listing" role="group" aria-label=${t.script} tabindex="0">
      ${above ? gap : nothing}${lines.slice(above, end).map(row)}${end < lines.length ? gap : nothing}
    </div>`;
}

/** Brings the next command, or else the end, into view. Only the listing scrolls. */
export function showNext(root: ParentNode): void {
  const box = root.querySelector(".listing");
  const line = box?.querySelector<HTMLElement>("[aria-current]");
  if (box) box.scrollTop = line ? line.offsetTop - box.clientHeight / 2 : box.scrollHeight;
}
