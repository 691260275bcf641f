import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Diagnosis, Finding } from "pelscope/diagnose";
import { define } from "../components/element.js";
import { count } from "../components/format.js";
import type { WorkspaceElement } from "../components/workspace.js";
import type { Filter } from "../search/search.js";
import { CheckPanel } from "./panel.js";

const FINDINGS_AT_FIRST = 8;

const HARM = {
  lostUnread: "lost",
  dangling: "lost",
  poison: "looping",
  silentConsumers: "stuck",
  stalledGroup: "stuck",
  releasedUnclaimed: "stuck",
  neverTrimmed: "growing",
} as const;

const nameOf = ({ kind, key, group }: Finding) => JSON.stringify([kind, key, group]);

/** The rows of a group's PEL that a finding is about. */
function filterFor({ kind, limit }: Finding): Partial<Filter> | undefined {
  if (kind === "dangling") return { standing: "dangling" };
  if (kind === "releasedUnclaimed") return { standing: "released" };
  if (kind === "poison") return { minDeliveries: limit };
  return kind === "silentConsumers" ? { minIdle: limit, standing: "pending" } : undefined;
}

/** What is wrong with the loaded stream, as it is at the step on show. */
export class FindingsElement extends CheckPanel<Diagnosis> {
  #showsAll = false;

  protected check(): Diagnosis | null {
    const { position, setupSteps } = this.session.overview;
    return position < setupSteps ? null : this.engine.diagnose(undefined, false, this.session.lang);
  }

  protected override render(): unknown {
    if (!this.result) return nothing;
    const { text } = this;
    const { findings, unknown, leftOut } = this.result;
    const shown = this.#showsAll ? findings : findings.slice(0, FINDINGS_AT_FIRST);
    const showAll = () => {
      this.#showsAll = true;
      this.requestUpdate();
    };
    const more = findings.length - shown.length;
    return html`
      <section class="card" aria-label=${text.findings}>
        <h2 tabindex="-1" aria-live="polite">${text.problems(findings.length)}</h2>
        ${leftOut.length ? html`<p class="muted">${leftOut.join(" ")}</p>` : nothing}
        <ul>${repeat(shown, nameOf, (finding) => this.#row(finding))}</ul>
        ${more ? html`<button @click=${showAll}>${text.more(more)}</button>` : nothing}
        ${unknown.length ? html`<p class="note"><b>${text.unknown}</b> ${unknown.join(" ")}</p>` : nothing}
      </section>`;
  }

  #row(finding: Finding): TemplateResult {
    const { text } = this;
    const { certainty, title, evidence, remedy, threshold, prevention } = finding;
    const harm = HARM[finding.kind];
    const show = html`<button @click=${() => this.#show(finding)}>${text.show}</button>`;
    const fix = html`
      <button class="primary" title=${remedy} @click=${() => this.#rehearse(finding)}>${text.rehearse}</button>`;
    return html`
      <li>
        <p class="count">
          ${certainty === "atLeast" ? html`<small>${text.atLeast}</small>` : nothing}
          ${finding.count === null ? html`<small>${text.uncounted}</small>` : count(finding.count)}
        </p>
        <div class="about">
          <h3>${title} <span class="pill ${harm}">${text.harms[harm]}</span></h3>
          <details>
            <summary><span class="muted">${evidence}</span> <span class="more">${text.advice}</span></summary>
            <p><b>${text.now}</b> ${remedy}</p>
            <p><b>${text.prevention}</b> ${prevention}</p>
            <p class="muted">${threshold}</p>
          </details>
        </div>
        <div class="buttons">${finding.example ? show : nothing}${finding.hasFix ? fix : nothing}</div>
      </li>`;
  }

  async #show(finding: Finding): Promise<void> {
    const { session } = this;
    const filter = filterFor(finding);
    session.selectKey(finding.key);
    if (filter && finding.group !== null) {
      const table = await (this.parentElement as WorkspaceElement).searchOf(finding.group);
      await table?.showOnly(filter);
    } else session.selectEntry(finding.example ?? undefined);
  }

  #rehearse(finding: Finding): void {
    const { session } = this;
    const latest = session.attempt(() => this.engine.diagnose(undefined, true, session.lang));
    const fix = latest?.findings.find((it) => nameOf(it) === nameOf(finding))?.fix;
    if (fix?.length) session.run(fix.join("\n"));
    // A fix may have written to a dead-letter stream last.
    session.selectKey(finding.key);
    this.checkNow();
    // The button goes with its finding.
    this.renderRoot.querySelector("h2")?.focus({ preventScroll: true });
  }
}

define("pel-findings", FindingsElement);
