import { html, nothing, type TemplateResult } from "lit";
import { icon } from "../components/icons.js";
import type { Text } from "./text/index.js";
import type { Walkthrough } from "./walkthrough.js";

/** The lines drawn on each side of the next command. */
const AROUND = 200;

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
    const label = t.runToLine(row + 1);
    // Step and Step back do the same from the keyboard, in two stops and not one for each line.
    const mark =
      count && stepping
        ? html`<button class="quiet" tabindex="-1" title=${label} aria-label=${label} @click=${() => walk.goTo(count)}>${icon(ran ? "acknowledged" : row === next ? "play" : "unread")}</button>`
        : html`<span></span>`;
    const comment = /^\s*#/.test(text);
    return html`<div class="line ${ran ? "ran" : ""}" aria-current=${row === next ? "step" : nothing}>${mark}<code class=${comment ? "muted" : ""}>${text}</code></div>`;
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
