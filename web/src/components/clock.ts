import { html, type TemplateResult } from "lit";
import { styles } from "../styles/index.js";
import own from "./bar.css?inline";
import { define, SessionElement } from "./element.js";
import { duration, stopwatch } from "./format.js";
import { iconButton } from "./icons.js";
import type { Model } from "./model.js";

const JUMPS = [1000, 10_000, 60_000];

/** The virtual clock: it plays, pauses and jumps. */
export class ClockElement extends SessionElement<Model> {
  static override styles = styles(own);

  protected override render(): TemplateResult {
    const { t, session } = this;
    const { now, start } = session.overview;
    const { playing } = session;
    const toggle = () => (playing ? session.pause() : session.play());
    const exact = `${new Date(now).toISOString()} · ${now}`;
    const jump = (ms: number) =>
      html`<button @click=${() => session.advance(ms)}>+${duration(ms, t.units)}</button>`;
    return html`
      <div class="bar" role="group" aria-label=${t.clock}>
        <span class="muted label">${t.clock}</span>
        <span class="mono time" title=${exact}>${stopwatch(now - start)}</span>
        ${iconButton(playing ? "pause" : "play", playing ? t.pause : t.play, toggle)}
        ${JUMPS.map(jump)}
      </div>`;
  }
}

define("pel-clock", ClockElement);
