import { html, nothing, svg, type TemplateResult } from "lit";
import { type Box, boxOf } from "./motion.js";

const TRAILS = 3;
const ARCH = 26;
/** A changed delivery count spreads over the top of its card. */
const BADGE = 11;
/** An arrow that is shorter than this would be hidden by a label. */
const LABELLED = 100;

interface Curve {
  path: string;
  /** Its middle. */
  x: number;
  y: number;
  length: number;
}

function curve(from: Box, to: Box, clearance: number): Curve {
  const [x1, x2] = [from.x + from.width / 2, to.x + to.width / 3];
  const [x, above] = [(x1 + x2) / 2, to.y - 3 - clearance];
  if (Math.abs(to.y - from.y) < from.height) {
    const [top, lean] = [to.y - ARCH, (x2 - x1) / 8];
    const path = `M${x1} ${from.y}C${x1 + lean} ${top} ${x2 - lean} ${top} ${x2} ${above}`;
    return { path, x, y: to.y - ARCH * 0.8, length: Math.abs(x2 - x1) };
  }
  const isDown = to.y > from.y;
  const [y1, y2] = isDown ? [from.y + from.height, above] : [from.y, to.y + to.height + 3];
  const y = (y1 + y2) / 2;
  const path = `M${x1} ${y1}C${x1} ${y} ${x2} ${y} ${x2} ${y2}`;
  return { path, x, y, length: Math.hypot(x2 - x1, y2 - y1) };
}

/** Arrows along the way that the last step's cards went. They stay when the cards have landed. */
export function trailsView(stage: HTMLElement): TemplateResult {
  const all = (selector: string) => [...stage.querySelectorAll<HTMLElement>(selector)];
  const [outlines, stored] = [all(".lane [data-left]"), all(".source [data-id]")];
  const trails = all(".lane [data-cause]").flatMap((card) => {
    const { key, id, cause, label } = card.dataset;
    const isRead = cause === "delivered" || cause === "noAck";
    const origin =
      outlines.find(({ dataset }) => dataset.left === key) ??
      stored.find(({ dataset }) => isRead && dataset.id === id);
    const standing = card.classList[1];
    const clearance = card.querySelector(".before") ? BADGE : 0;
    return origin ? [{ ...curve(boxOf(origin), boxOf(card), clearance), standing, label }] : [];
  });
  const shown = trails.slice(0, TRAILS);
  const line = ({ path, standing }: (typeof trails)[number], index: number) => svg`
    <g class=${standing}>
      <marker
        id="tip${index}" viewBox="0 0 8 8" refX="6" refY="4"
        markerWidth="5" markerHeight="5" orient="auto"
      >
        <path d="M0 0 8 4 0 8z" />
      </marker>
      <path class="trail" d=${path} marker-end="url(#tip${index})" />
    </g>`;
  const tag = ({ x, y, length, standing, label }: (typeof trails)[number], index: number) =>
    label && length > LABELLED && label !== shown[index - 1]?.label
      ? html`<span class="tag ${standing}" .style=${`left:${x}px;top:${y}px`}>${label}</span>`
      : nothing;
  return html`<svg>${shown.map(line)}</svg>${shown.map(tag)}`;
}
