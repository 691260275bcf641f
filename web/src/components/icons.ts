import { html, type TemplateResult } from "lit";

const CROSS = "M4 4l8 8m0-8-8 8";

/** Strokes on a 16 by 16 grid. Each standing has a shape, so that colour is never the only sign. */
const PATHS = {
  unread: "M8 4a4 4 0 1 0 .01 0",
  pending: "M8 2.5a5.5 5.5 0 1 0 .01 0M8 5.5V8l2 1.5",
  released: "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
  dangling: "M8 2.5 14 13H2zM8 7v2m0 2v.01",
  acknowledged: "m3 8.5 3.5 3.5L13 4.5",
  noAck: "M2.5 8h11m-4-4 4 4-4 4",
  dropped: CROSS,
  skipped: "m3.5 4 4 4-4 4m5-8 4 4-4 4",
  missed: "M4 8h8",
  close: CROSS,
  add: "M8 3v10M3 8h10",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3.5v9m5-9v9",
  start: "M4 3.5v9m8-9L7.5 8l4.5 4.5",
  back: "m10 3.5-4.5 4.5 4.5 4.5",
  forward: "m6 3.5 4.5 4.5L6 12.5",
  down: "m4.5 6.5 3.5 3.5 3.5-3.5",
  enter: "M13 3.5V9H3.5m3-3.5L3 9l3.5 3.5",
  columns: "M2 3h12v10H2zM6 3v10m4-10v10",
};

export function icon(name: keyof typeof PATHS): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}

/** A button that shows only an icon. It keeps the focus when it becomes unavailable. */
export function iconButton(
  name: keyof typeof PATHS,
  label: string,
  click: () => void,
  enabled = true,
): TemplateResult {
  return html`
    <button
      class="quiet square"
      aria-label=${label}
      title=${label}
      aria-disabled=${!enabled}
      @click=${() => enabled && click()}
    >${icon(name)}</button>`;
}
