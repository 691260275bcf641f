import { html, nothing, type TemplateResult } from "lit";
import type {
  GroupTotals,
  PresetId,
  RunSample,
  SimulationReport,
  SimulationSettings,
} from "pelscope/simulate";
import { chart } from "./chart.js";
import { count, duration, seconds } from "./format.js";
import { badge, letter, policyNames, swatch } from "./policies.js";
import type { Text } from "./text/index.js";

export interface Result {
  settings: SimulationSettings;
  report: SimulationReport;
  /** The preset that these settings are, if they are untouched. */
  preset: PresetId | undefined;
}

/** A result, and what of it the user is looking at. */
export interface Shown extends Result {
  t: Text;
  group: number;
  /** An index into the report's times. */
  moment: number;
}

export interface Actions {
  pickGroup(group: number): void;
  pickMoment(moment: number): void;
  open(policy: number): void;
}

export function headline({ t, preset, settings, report }: Shown): TemplateResult {
  // Each preset is about its last group.
  const [a, b] = report.runs.map((run) => run.totals.at(-1));
  const { title, point } =
    preset && a && b
      ? { title: t.presets[preset].title, point: t.presets[preset].point({ a, b, ...settings }) }
      : { title: t.own.title, point: t.own.point(settings.workload.messages) };
  const cut = report.runs.map(({ ending, endedMs }, i) =>
    ending === "stepLimit"
      ? html`<p class="note warning">${t.cutShort(letter(i), duration(endedMs))}</p>`
      : nothing,
  );
  return html`<h2>${title}</h2>
    ${cut}
    <p>${point}</p>`;
}

/** The last chart shows the first of these that happened at all. */
const CHARTED_HARMS = ["lost", "deadLetters", "processedTwice", "failedAttempts"] as const;

export function charts(shown: Shown, actions: Actions): TemplateResult {
  const { t, settings, report, group, moment } = shown;
  const groups = settings.workload.groups;
  const draw = (
    name: keyof Text["charts"],
    read: (sample: RunSample) => number | undefined,
    remarks: (string | undefined)[] = [],
  ): TemplateResult =>
    chart({
      ...t.charts[name],
      ...report,
      lines: report.runs.map((run) => run.samples.map((sample) => read(sample) ?? 0)),
      picked: moment,
      remarks,
      pickerLabel: t.momentIn(t.charts[name].title),
      onPick: actions.pickMoment,
    });
  // Dead letters are a harm only if they are not poison.
  const befell = (name: keyof GroupTotals) =>
    report.runs.some(
      (run) => run.totals[group]?.[name === "deadLetters" ? "deadLetteredHealthy" : name],
    );
  const harm = CHARTED_HARMS.find(befell) ?? "lost";
  const lagRemarks = report.runs.map((run) => {
    const now = run.samples[moment]?.groups[group];
    return now && now.reportedLag !== now.lag ? t.reportedLag(now.reportedLag) : undefined;
  });

  return html`<section class="card charts" aria-label=${t.overTime}>
    <div class="row legend">
      ${policyNames(settings, t).map(
        (name, i) => html`<span>${badge(i)} ${swatch(i)} ${name}</span>`,
      )}
      <span class="muted"><span class="shade"></span> ${t.producerStopped}</span>
    </div>
    ${
      groups.length > 1
        ? html`<div class="row" role="group" aria-label=${t.groupShown}>
          <span class="muted">${t.groupShown}</span>
          ${groups.map(
            ({ name }, i) =>
              html`<button class="chip" aria-pressed=${i === group}
                @click=${() => actions.pickGroup(i)}>${name}</button>`,
          )}
        </div>`
        : nothing
    }
    <div class="chart-grid">
      ${draw("pending", (sample) => sample.groups[group]?.pending)}
      ${draw("lag", (sample) => sample.groups[group]?.lag, lagRemarks)}
      ${draw("length", (sample) => sample.length)}
      ${draw(harm, (sample) => sample.groups[group]?.[harm])}
    </div>
    ${report.runs.some((run) => run.totals[group]?.dropped) ? html`<p class="muted">${t.droppedYetFinished}</p>` : nothing}
<div class="row moment">
      <p><strong>${t.at(seconds(report.timesMs[moment] ?? 0))}</strong> <span class="muted">${t.pickHint}</span></p>
      ${report.runs.map(
        (run, i) =>
          html`<button ?disabled=${!run.samples[moment]}
            @click=${() => actions.open(i)}>${t.open(letter(i))}</button>`,
      )}
    </div>
  </section>`;
}

type Row = keyof Text["totals"];

const FATES = ["finished", "deadLettered", "lost", "inProgress", "unread"] as const;
const COUNTS = ["processedTwice", "deadLetteredHealthy", "failedAttempts"] as const;
/** Figures that stand out unless they are 0. */
const HARMS: Row[] = ["lost", "inProgress", "unread", "processedTwice", "deadLetteredHealthy"];

export function totals({ t, settings, report, group }: Shown): TemplateResult {
  const row = (name: Row, cells: unknown[]): TemplateResult =>
    html`<tr class=${name}>
      <th scope="row">${t.totals[name].title} <span class="muted">${t.totals[name].meaning}</span></th>
      ${cells.map((cell) => html`<td>${cell}</td>`)}
    </tr>`;
  const accounts = report.runs.flatMap((run) => run.totals[group] ?? []);
  // These say why the playground shows other figures, and are left out if it does not.
  const surprises = [
    ...(accounts.some((it) => it.deadLetters !== it.deadLettered) ? ["deadLetters" as const] : []),
    ...(accounts.some((it) => it.dropped) ? (["acknowledged", "dropped"] as const) : []),
  ];
  const counted = (name: Row & Exclude<keyof GroupTotals, "recovery">): TemplateResult =>
    row(
      name,
      accounts.map((account) => figure(account[name], HARMS.includes(name))),
    );
  const recovery = ({ recovery, setBack }: GroupTotals): TemplateResult =>
    html`${recovery ? duration(recovery.meanMs) : "–"}
      ${recovery ? html`<small>${t.longest(duration(recovery.longestMs))}</small>` : nothing}
      ${setBack ? html`<small>${t.recovered(recovery?.messages ?? 0, setBack)}</small>` : nothing}`;
  const names = policyNames(settings, t);
  const caption = t.totalsOf(settings.workload.groups[group]?.name ?? "");

  return html`<section class="card totals" aria-label=${caption} tabindex="0">
    <table>
      <thead>
        <tr>
          <th scope="col"><h3>${caption}</h3></th>
          ${names.map((name, i) => html`<th scope="col">${badge(i)} <small>${name}</small></th>`)}
        </tr>
      </thead>
      <tbody>
        ${FATES.map(counted)} ${row(
          "produced",
          report.runs.map((run) => count(run.produced)),
        )}
        ${surprises.map(counted)} ${COUNTS.map(counted)} ${row("recovery", accounts.map(recovery))}
        ${row(
          "ended",
          report.runs.map(
            (run) => html`${duration(run.endedMs)} <small>${t.endings[run.ending]}</small>`,
          ),
        )}
      </tbody>
    </table>
  </section>`;
}

function figure(value: number, harmful: boolean): TemplateResult {
  return html`<span class=${value === 0 ? "muted" : harmful ? "harm" : ""}>${count(value)}</span>`;
}
