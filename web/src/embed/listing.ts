import { html, nothing, type TemplateResult } from "lit";
import { icon } from "../components/icons.js";
import type { Text } from "./text/index.js";
import type { Walkthrough } from "./walkthrough.js";

/** The lines drawn on each side of the next command. */
const AROUND = 200;
/** Any prompt, the command's name, and the rest. */
const PARTS = /^(\s*(?:\S*>\s+)?)(\S*)(.*)/s;

/** The script as its author wrote it, with a mark beside each command that runs up to it. */
export function listing(t: Text, walk: Walkthrough, stepping: boolean): TemplateResult {
  const { done, plan, script } = walk;
  const lines = script.split("\n");
  const countAt = new Map(plan.commands.map(({ row }, index) => [row, index + 1]));
  const next = stepping ? plan.commands[done]?.row : undefined;
  const first = Math.max(0, (next ?? lines.length) - AROUND);
  const end = first + 2 * AROUND;
  const line = (text: string, index: number): TemplateResult => {
    const row = first + index;
    const count = countAt.get(row);
    const ran = count !== undefined && count <= done;
    const failed = ran && walk.failed[count - 1];
    const shape = failed ? "close" : ran ? "acknowledged" : row === next ? "play" : "unread";
    const label = t.runToLine(row + 1);
    // Step and Step back do the same from the keyboard, in two stops and not one for each line.
    const mark =
      count && stepping
        ? html`<button class="quiet" tabindex="-1" title=${label} aria-label=${label} @click=${() => walk.goTo(count)}>${icon(shape)}</button>`
        : html`<span></span>`;
    const [, prompt, name, rest] = PARTS.exec(text) ?? [];
    // What is not a command is a comment, or a reply in a pasted transcript.
    const code = count
      ? html`<code><span class="muted">${prompt}</span><b>${name}</b>${rest}</code>`
      : html`<code class="muted">${text}</code>`;
    return html`<div class="line ${failed ? "failed" : ran ? "ran" : ""}" aria-current=${row === next ? "step" : nothing}>${mark}${code}</div>`;
  };
  const gap = html`<div class="line muted"><span></span>…</div>`;
  return html`<div class="listing" role="group" aria-label=${t.script} tabindex="0">${first ? gap : nothing}${lines.slice(first, end).map(line)}${end < lines.length ? gap : nothing}</div>`;
}

/** Brings the next command, or else the end, into view. Only the listing scrolls. */
export function showNext(root: ParentNode): void {
  const box = root.querySelector(".listing");
  const line = box?.querySelector<HTMLElement>("[aria-current]");
  if (box) box.scrollTop = line ? line.offsetTop - box.clientHeight / 2 : box.scrollHeight;
}
