import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { ServerName } from "pelscope";
import { fitPolicy, type Policy } from "pelscope/simulate";
import { type Form, numberField, removeButton } from "./form.js";
import {
  badge,
  choiceNames,
  differences,
  LETTERS,
  letter,
  POLICY_FIELDS,
  placed,
  unused,
} from "./policies.js";

type Choice = keyof ReturnType<typeof choiceNames>;

export function policyFields(form: Form): TemplateResult {
  const { t, settings, edit } = form;
  const { policies } = settings;
  const add = () => edit((next) => next.policies.push(...structuredClone(policies.slice(-1))));
  return html`<section class="card">
    <div class="part-head">
      <h3>${t.policies}</h3>
      <button type="button" class="link" ?disabled=${policies.length >= LETTERS.length}
        @click=${add}>${t.addPolicy}</button>
    </div>
    <div class="policies count-${policies.length}">
      ${policies.map((policy, index) => column(form, policy, index))}
    </div>
  </section>`;
}

function column(form: Form, policy: Policy, index: number): TemplateResult {
  const { t, settings, choices, edit } = form;
  const { policies } = settings;
  const [names, differing] = [choiceNames(t), differences(placed(settings))];
  const server = policy.server ?? settings.server;
  const replace = (next: Policy) => edit((all) => all.policies.splice(index, 1, next));
  const moveTo = (other: ServerName) => {
    const moved = { ...policy, server: other === settings.server ? null : other };
    replace(choices[other] ? fitPolicy(moved, choices[other]) : moved);
  };

  const choice = (name: Choice): TemplateResult => {
    const chosen = name === "server" ? server : policy[name];
    const offered: string[] | undefined = name === "server" ? undefined : choices[server]?.[name];
    const options = Object.entries(names[name]).filter(
      ([value]) => value === chosen || (offered?.includes(value) ?? true),
    );
    const change = (event: Event) => {
      const { value } = event.target as HTMLSelectElement;
      if (name === "server") moveTo(value as ServerName);
      else replace({ ...policy, [name]: value });
    };
    const option = ([value, text]: [string, string]) =>
      html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`;
    return html`<label class=${differing.includes(name) ? "varied" : ""}>
      <span>${t.fields[name]}</span>
      <select ?disabled=${unused(policy).includes(name)} @change=${change}>${options.map(option)}</select>
    </label>`;
  };
  const blanks: Partial<Record<keyof Policy, string>> = {
    claimAfterMs: t.never,
    maxDeliveries: t.noCap,
    maxLen: t.never,
  };
  const number = (name: Exclude<keyof Policy, Choice>): TemplateResult =>
    numberField(
      form,
      `policies.${index}`,
      name,
      policy[name],
      (value) => replace({ ...policy, [name]: value }),
      {
        blank: blanks[name],
        disabled: unused(policy).includes(name),
        differs: differing.includes(name),
      },
    );
  const isChoice = (name: keyof Policy): name is Choice => name in names;
  const field = (name: keyof Policy) => {
    if (policies.every((other) => unused(other).includes(name))) return nothing;
    return isChoice(name) ? choice(name) : number(name);
  };

  const title = t.policy(letter(index));
  return html`<div class="policy" role="group" aria-label=${title}>
    <div class="part-head">
      ${badge(index)} ${removeButton(form, title, policies, (next) => next.policies.splice(index, 1))}
    </div>
    ${POLICY_FIELDS.map(field)}
  </div>`;
}
