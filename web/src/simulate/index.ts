import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from "lit";
import type { Lang, ServerName } from "pelscope";
import { policyChoices, presets, type SimulationSettings } from "pelscope/simulate";
import { define } from "../components/element.js";
import { request } from "../components/events.js";
import { styles } from "../styles/index.js";
import { presetOf, routeOf, same, settingsOf } from "./address.js";
import chartStyles from "./chart.css?inline";
import { describe, type Form, workloadFields } from "./form.js";
import { runnable, SERVERS } from "./policies.js";
import { policyFields } from "./policy-form.js";
import { type Actions, charts, headline, type Result, type Shown, totals } from "./results.js";
import { Runner } from "./runner.js";
import own from "./simulate.css?inline";
import { type Text, texts } from "./text/index.js";

/** The Simulate tab. Every edit goes into the address, and runs the simulation again. */
class Simulate extends LitElement {
  static override styles = styles(own, chartStyles);
  static override properties = { language: {}, route: {} };
  declare language: Lang;
  /** What follows `#simulate/` in the address. */
  declare route: string;

  readonly #runner = new Runner(this);
  readonly #choices: Form["choices"] = {};
  #isAddressDamaged = false;
  #settings: SimulationSettings = presets[0];
  #result: Result | undefined;
  #group = 0;
  #momentMs = 0;

  readonly #actions: Actions = {
    pickGroup: (group) => {
      this.#group = group;
      this.requestUpdate();
    },
    pickMoment: (index) => {
      this.#momentMs = this.#result?.report.timesMs[index] ?? 0;
      this.requestUpdate();
    },
    open: (policy) => void this.#open(policy),
  };

  protected override willUpdate(changed: PropertyValues): void {
    if (!this.hasUpdated) void this.#loadChoices();
    if (!changed.has("route")) return;
    // The tab's own link names no settings, so coming back from another tab keeps the edits.
    if (!this.route) location.replace(`#simulate/${routeOf(this.#settings)}`);
    const named = this.route ? settingsOf(this.route) : this.#settings;
    this.#isAddressDamaged = !named;
    const settings = named ?? this.#settings;
    if (!this.hasUpdated || !same(settings, this.#settings)) void this.#run(settings);
  }

  async #loadChoices(): Promise<void> {
    for (const server of Object.keys(SERVERS) as ServerName[]) {
      this.#choices[server] = await policyChoices(server);
    }
    this.requestUpdate();
  }

  async #run(settings: SimulationSettings): Promise<void> {
    this.#settings = settings;
    const report = await this.#runner.simulate(runnable(settings));
    if (!report) return;
    const preset = presetOf(settings)?.id;
    const last = settings.workload.groups.length - 1;
    const before = this.#result;
    if (preset && preset !== before?.preset) this.#group = last;
    else this.#group = Math.min(this.#group, last);
    if (report.producerStopsMs !== before?.report.producerStopsMs) {
      this.#momentMs = 0.75 * report.producerStopsMs;
    }
    this.#result = { settings, report, preset };
    this.requestUpdate();
  }

  async #open(policy: number): Promise<void> {
    const shown = this.#shown(texts.in(this.language));
    if (!shown) return;
    const atMs = shown.report.timesMs[shown.moment] ?? 0;
    const history = await this.#runner.history(runnable(shown.settings), { policy, atMs });
    if (history) request(this, "pel-open", { history });
  }

  #shown(t: Text): Shown | undefined {
    if (!this.#result) return undefined;
    const moment = this.#result.report.timesMs.findLastIndex((ms) => ms <= this.#momentMs);
    return { ...this.#result, t, group: this.#group, moment };
  }

  protected override render(): TemplateResult {
    const t = texts.in(this.language ?? "en", this);
    const shown = this.#shown(t);
    const { problem, share } = this.#runner;
    const form: Form = {
      t,
      settings: this.#settings,
      choices: this.#choices,
      refused: problem && "setting" in problem ? problem.setting : undefined,
      edit: (change) => {
        const next = structuredClone(this.#settings);
        change(next);
        void this.#run(next);
        location.hash = `#simulate/${routeOf(next)}`;
      },
    };
    return html`<nav class="row" aria-label=${t.presetsLabel}>
        ${presets.map(
          (preset) => html`<a
            class="chip"
            href="#simulate/${preset.id}"
            aria-current=${same(preset, this.#settings)}
            
          >${t.presets[preset.id].name}</a>`,
        )}
      </nav>
      <div class="columns">
        <div class="results" aria-busy=${share !== undefined}>
          ${this.#isAddressDamaged ? html`<p class="note warning" role="alert">${t.damagedAddress}</p>` : nothing}
<div class="card headline" aria-live="polite">
            ${shown ? headline(shown) : html`<h2>${t.intro}</h2>`}
          </div>
          ${shown ? [charts(shown, this.#actions), totals(shown)] : nothing}
        </div>
        <form aria-label=${t.settings} novalidate @submit=${this.#submit}>
          ${policyFields(form)} ${workloadFields(form)}
          <div class="row">
            <button class="primary">${t.run}</button>
            <span class="muted">${t.runHint}</span>
          </div>
        </form>
      </div>
      ${this.#status(t)}`;
  }

  #submit(event: Event): void {
    event.preventDefault();
    void this.#run(this.#settings);
  }

  /** Stays in view, wherever the page is scrolled to. */
  #status(t: Text): TemplateResult {
    const { problem, share } = this.#runner;
    const stale = this.#result && !same(this.#result.settings, this.#settings);
    const words = [problem && describe(problem, t), stale && t.stale].filter(Boolean).join(" ");
    return html`<div class="status">
      ${
        share === undefined
          ? nothing
          : html`<div class="card row busy">
            <progress aria-label=${t.progress} .value=${share}></progress>
            <span class="share">${Math.floor(share * 100)}%</span>
            <button @click=${() => this.#runner.cancel()}>${t.cancel}</button>
          </div>`
      }
      <div id="problem" role="alert">
        ${share === undefined && words ? html`<p class="card">${words}</p>` : nothing}
      </div>
    </div>`;
  }
}

define("pel-simulate", Simulate);
