import { html, nothing, type TemplateResult } from "lit";
import type { Policy, SimulationSettings, WorkerGroup } from "pelscope/simulate";
import { ACKS, badge, differences, handBacks, LETTERS, letter } from "./policies.js";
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
] as const;
const GROUP_FIELDS = ["workers", "processingMs", "batch"] as const;

type Field = keyof Text["fields"];

export interface Form {
  t: Text;
  settings: SimulationSettings;
  /** The path of the setting that was refused. */
  refused: string | undefined;
  /** Applies `change` to a copy of the settings. */
  edit(change: (settings: SimulationSettings) => void): void;
}

export function policyFields(form: Form): TemplateResult {
  const { t, settings, edit } = form;
  const { policies } = settings;
  const differing = differences(policies);
  const column = (policy: Policy, index: number): TemplateResult => {
    const set = (name: keyof Policy) => (value: unknown) =>
      edit((next) => next.policies.splice(index, 1, { ...policy, [name]: value }));
    // With NOACK nothing is pending, so there is nothing to hand back, claim or count.
    const moot = policy.ack === "noack";
    const choice = (name: "onFailure" | "onShutdown" | "ack", options: Record<string, string>) =>
      html`<label class=${differing.includes(name) ? "varied" : ""}>
        <span>${t.fields[name]}</span>
        <select
          ?disabled=${moot && name !== "ack"}
          @change=${(event: Event) => set(name)((event.target as HTMLSelectElement).value)}
        >
          ${Object.entries(options).map(
            ([value, text]) =>
              html`<option value=${value} .selected=${value === policy[name]}>${text}</option>`,
          )}
        </select>
      </label>`;
    const optional = (name: "claimAfterMs" | "maxDeliveries", blank: string) =>
      number(form, `policies.${index}`, name, policy[name], set(name), {
        blank,
        moot,
        differs: differing.includes(name),
      });
    const name = t.policy(letter(index));
    return html`<div class="policy" role="group" aria-label=${name}>
      <div class="part-head">
        ${badge(index)} ${remove(form, name, policies, (next) => next.policies.splice(index, 1))}
      </div>
      ${choice("onFailure", handBacks(t))} ${choice("onShutdown", handBacks(t))}
      ${optional("claimAfterMs", t.never)} ${optional("maxDeliveries", t.noCap)}
      ${choice("ack", ACKS)}
    </div>`;
  };
  const add = () => edit((next) => next.policies.push(...structuredClone(policies.slice(-1))));
  return html`<section class="card">
    <div class="part-head">
      <h3>${t.policies}</h3>
      <button type="button" class="link" ?disabled=${policies.length >= LETTERS.length} @click=${add}>${t.addPolicy}</button>
    </div>
    <div class="policies count-${policies.length}">${policies.map(column)}</div>
  </section>`;
}

export function workloadFields(form: Form): TemplateResult {
  const { t, settings, edit } = form;
  const { workload } = settings;
  const group = (values: WorkerGroup, index: number): TemplateResult =>
    html`<div role="group" aria-label=${t.group(values.name)}>
      <div class="part-head">
        <strong>${t.group(values.name)}</strong>
        ${remove(form, t.group(values.name), workload.groups, (next) => next.workload.groups.splice(index, 1))}
      </div>
      <div class="fields">
        ${GROUP_FIELDS.map((name) =>
          number(form, `workload.groups.${index}`, name, values[name], (value) =>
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
      <button type="button" class="link" ?disabled=${!unused} @click=${() => edit((next) => next.workload.groups.push(...added))}>${t.addGroup}</button>
    </div>
    <div class="fields">
      ${WORKLOAD_FIELDS.map((name) =>
        number(form, "workload", name, workload[name], (value) =>
          edit((next) => Object.assign(next.workload, { [name]: value })),
        ),
      )}
    </div>
    ${workload.groups.map(group)}
  </section>`;
}

export function describe(problem: Problem, t: Text): string {
  switch (problem.type) {
    case "range": {
      const name = problem.setting.split(".").at(-1) as Field;
      return t.outOfRange(t.fields[name], problem.min, problem.max);
    }
    case "size":
      return t.tooLarge(problem.size, problem.max);
    case "history":
      return t.historyTooLong(problem.steps, problem.megabytes);
    default:
      // The form cannot make the other refusals.
      return t.failed("detail" in problem ? problem.detail : problem.setting);
  }
}

function number(
  { t, refused }: Form,
  parent: string,
  name: Field,
  value: number | null,
  set: (value: number | null) => void,
  { blank, moot, differs }: { blank?: string; moot?: boolean; differs?: boolean } = {},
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
      ?disabled=${moot}
      aria-invalid=${invalid}
      aria-describedby=${invalid ? "problem" : nothing}
      .value=${Number.isFinite(value) ? String(value) : ""}
      @change=${change}
    />
  </label>`;
}

function remove(
  { t, edit }: Form,
  name: string,
  among: unknown[],
  change: (settings: SimulationSettings) => void,
): TemplateResult {
  return html`<button type="button" class="quiet" aria-label=${t.remove(name)} title=${t.remove(name)} ?disabled=${among.length < 2} @click=${() => edit(change)}>×</button>`;
}
