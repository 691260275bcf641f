import { html, nothing, svg, type TemplateResult } from "lit";
import { count, seconds, ticks } from "./format.js";
import { badge, letter } from "./policies.js";

export interface Chart {
  title: string;
  meaning: string;
  timesMs: number[];
  producerStopsMs: number;
  /** A line for each policy. One that the step limit cut short has fewer values. */
  lines: number[][];
  /** The index of the moment that is picked. */
  picked: number;
  /** A remark on each policy's value at that moment. */
  remarks?: (string | undefined)[];
  /** The accessible name of the slider that picks it. */
  pickerLabel: string;
  onPick: (index: number) => void;
}

/** The least distance between two end labels, as a percentage of the plot's height. */
const LABEL_GAP = 14;
/** Keeps the jitter of a few busy workers from filling a chart. */
const LEAST_TOP = 20;

/**
 * The SVG stretches to any size, so the text is HTML beside it. A see-through slider lies over
 * the plot and takes the pointer and the keyboard.
 */
export function chart(spec: Chart): TemplateResult {
  const { timesMs, lines, picked } = spec;
  const endMs = timesMs.at(-1) || 1;
  const levels = ticks(Math.max(LEAST_TOP, ...lines.flat()), 4);
  const x = (ms = 0): number => (100 * ms) / endMs;
  const y = (value: number): number => 100 - (100 * value) / (levels.at(-1) ?? 1);
  const path = (line: number[]): string =>
    line
      .map((value, i) => `${i ? "L" : "M"}${x(timesMs[i]).toFixed(2)} ${y(value).toFixed(2)}`)
      .join("");
  const readings = lines.map((line, policy) => {
    const value = line[picked];
    return [value === undefined ? "–" : count(value), spec.remarks?.[policy]]
      .filter(Boolean)
      .join(" ");
  });
  const spoken = readings.map((reading, policy) => `${letter(policy)} ${reading}`).join(", ");
  const left = `left:${x(timesMs[picked])}%`;
  const stop = Math.min(100, x(spec.producerStopsMs));

  return html`<div class="chart">
    <div class="chart-head">
      <h3>${spec.title} <span class="muted">${spec.meaning}</span></h3>
      <p class="readings">${readings.map((text, i) => html`<span>${badge(i)} ${text}</span>`)}</p>
    </div>
    <div class="plot" .style=${`--digits:${count(levels.at(-1) ?? 0).length}`}>
      <div aria-hidden="true">
        <svg viewBox="0 0 100 100" preserveAspectRatio="none">
          <rect class="drain" x=${stop} width=${100 - stop} height="100" />
          <path class="grid" d=${levels.map((level) => `M0 ${y(level)}h100`).join("")} />
          ${lines.map((line, i) => svg`<path class="line series-${i}" d=${path(line)} />`)}
        </svg>
        ${levels.map((level) => html`<span class="level" .style=${`top:${y(level)}%`}>${count(level)}</span>`)}
        ${ticks(endMs, 5)
          .filter((ms) => ms <= endMs)
          .map((ms) => html`<span class="time" .style=${`left:${x(ms)}%`}>${seconds(ms)}</span>`)}
        ${apart(lines.map((line) => y(line.at(-1) ?? 0))).map(
          (top, i) => html`<span class="end" .style=${`top:${top}%`}>${badge(i)}</span>`,
        )}
        <span class="cursor" .style=${left}></span>
        ${lines.map((line, i) => {
          const value = line[picked];
          if (value === undefined) return nothing;
          return html`<span class="dot series-${i}" .style=${`${left};top:${y(value)}%`}></span>`;
        })}
      </div>
      <input
        type="range"
        max=${timesMs.length - 1}
        .value=${String(picked)}
        aria-label=${spec.pickerLabel}
        aria-valuetext="${seconds(timesMs[picked] ?? 0)}: ${spoken}"
        @input=${(event: Event) => spec.onPick((event.target as HTMLInputElement).valueAsNumber)}
      />
    </div>
  </div>`;
}

/** Moves labels as little as will keep them from covering each other, within 0 to 100. */
function apart(wanted: number[]): number[] {
  const order = wanted.map((top, index) => ({ top, index })).sort((a, b) => a.top - b.top);
  const placed: number[] = [];
  let above = -LABEL_GAP;
  order.forEach(({ top, index }, rank) => {
    const lowest = 100 - LABEL_GAP * (order.length - 1 - rank);
    above = Math.min(Math.max(top, above + LABEL_GAP), lowest);
    placed[index] = above;
  });
  return placed;
}
