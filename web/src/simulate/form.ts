import { html, nothing, type TemplateResult } from "lit";
import type { ServerName } from "pelscope";
import type { PolicyChoices, SimulationSettings, WorkerGroup } from "pelscope/simulate";
import type { Problem } from "./runner.js";
import type { Text } from "./text/index.js";

const GROUP_NAMES = ["billing", "analytics", "search", "audit"];
const WORKLOAD_FIELDS = [
  "messages",
  "perSecond",
  "seed",
  "failurePercent",
  "poison",
  "drainMs",
  "crashes",
  "restarts",
  "downtimeMs",
  "outageMs",
  "outageAtMs",
] as const;
const GROUP_FIELDS = ["workers", "processingMs", "batch"] as const;

type Field = keyof Text["fields"];

export interface Form {
  t: Text;
  settings: SimulationSettings;
  /** What each server can run, once that has loaded. */
  choices: Partial<Record<ServerName, PolicyChoices>>;
  /** The path of the setting that was refused. */
  refused: string | undefined;
  /** Applies `change` to a copy of the settings. */
  edit(change: (settings: SimulationSettings) => void): void;
}

export function workloadFields(form: Form): TemplateResult {
  const { t, settings, edit } = form;
  const { workload } = settings;
  const group = (values: WorkerGroup, index: number): TemplateResult =>
    html`<div role="group" aria-label=${t.group(values.name)}>
      <div class="part-head">
        <strong>${t.group(values.name)}</strong>
        ${removeButton(form, t.group(values.name), workload.groups, (next) => next.workload.groups.splice(index, 1))}
      </div>
      <div class="fields">
        ${GROUP_FIELDS.map((name) =>
          numberField(form, `workload.groups.${index}`, name, values[name], (value) =>
            edit((next) => next.workload.groups.splice(index, 1, { ...values, [name]: value })),
          ),
        )}
      </div>
    </div>`;
  const unused = GROUP_NAMES.find((name) => workload.groups.every((other) => other.name !== name));
  const added = workload.groups.slice(-1).map((last) => ({ ...last, name: unused ?? "" }));
  return html`<section class="card">
    <div class="part-head">
      <h3>${t.workload}</h3>
      <button type="button" class="link" ?disabled=${!unused}
        @click=${() => edit((next) => next.workload.groups.push(...added))}>${t.addGroup}</button>
    </div>
    <div class="fields">
      ${WORKLOAD_FIELDS.map((name) =>
        numberField(form, "workload", name, workload[name], (value) =>
          edit((next) => Object.assign(next.workload, { [name]: value })),
        ),
      )}
    </div>
    ${workload.groups.map(group)}
  </section>`;
}

export function describe(problem: Problem, t: Text): string {
  const fieldName = (setting: string) => t.fields[setting.split(".").at(-1) as Field];
  switch (problem.type) {
    case "range":
      return t.outOfRange(fieldName(problem.setting), problem.min, problem.max);
    case "server":
      return t.needsServer(fieldName(problem.setting), problem.since, problem.server);
    case "size":
      return t.tooLarge(problem.size, problem.max);
    case "history":
      return t.historyTooLong(problem.steps, problem.megabytes);
    default:
      // Only an address that was edited by hand can make the other refusals.
      return t.failed("detail" in problem ? problem.detail : problem.setting);
  }
}

export function numberField(
  { t, refused }: Form,
  parent: string,
  name: Field,
  value: number | null,
  set: (value: number | null) => void,
  {
    blank,
    disabled,
    differs,
  }: { blank?: string | undefined; disabled?: boolean; differs?: boolean } = {},
): TemplateResult {
  const invalid = refused === `${parent}.${name}`;
  const change = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    set(blank && input.value === "" && !input.validity.badInput ? null : input.valueAsNumber);
  };
  return html`<label class=${differs ? "varied" : ""}>
    <span>${t.fields[name]}</span>
    <input
      class="field"
      type="number"
      inputmode="numeric"
      min="0"
      placeholder=${blank ?? nothing}
      ?disabled=${disabled}
      aria-invalid=${invalid}
      aria-describedby=${invalid ? "problem" : nothing}
      .value=${Number.isFinite(value) ? String(value) : ""}
      @change=${change}
    />
  </label>`;
}

export function removeButton(
  { t, edit }: Form,
  name: string,
  among: unknown[],
  change: (settings: SimulationSettings) => void,
): TemplateResult {
  return html`<button type="button" class="quiet" aria-label=${t.remove(name)}
    title=${t.remove(name)} ?disabled=${among.length < 2} @click=${() => edit(change)}>×</button>`;
}
