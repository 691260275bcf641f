import { html, svg, type TemplateResult } from "lit";
import type { AckPolicy, HandBack, Policy } from "pelscope/simulate";
import type { Text } from "./text/index.js";

export const LETTERS = ["A", "B", "C", "D"];
export const POLICY_FIELDS = [
  "onFailure",
  "onShutdown",
  "claimAfterMs",
  "maxDeliveries",
  "ack",
] as const satisfies (keyof Policy)[];

export const ACKS: Record<AckPolicy, string> = {
  xack: "XACK",
  noack: "NOACK",
  keepref: "XACKDEL KEEPREF",
  delref: "XACKDEL DELREF",
  acked: "XACKDEL ACKED",
};

export function handBacks(t: Text): Record<HandBack, string> {
  return { nothing: t.doNothing, silent: "XNACK SILENT", fail: "XNACK FAIL", fatal: "XNACK FATAL" };
}

/** The settings on which the policies do not all agree. */
export function differences(policies: Policy[]): (keyof Policy)[] {
  return POLICY_FIELDS.filter((name) => policies.some((p) => p[name] !== policies[0]?.[name]));
}

/** Names each policy by what sets it apart. */
export function policyNames(policies: Policy[], t: Text): string[] {
  const differing = differences(policies);
  return policies.map((policy, index) => {
    const parts: Record<keyof Policy, string> = {
      onFailure: t.named.onFailure(handBacks(t)[policy.onFailure]),
      onShutdown: t.named.onShutdown(handBacks(t)[policy.onShutdown]),
      claimAfterMs: t.named.claimAfterMs(policy.claimAfterMs),
      maxDeliveries: t.named.maxDeliveries(policy.maxDeliveries),
      ack: ACKS[policy.ack],
    };
    return differing.map((name) => parts[name]).join(" · ") || t.policy(letter(index));
  });
}

export function letter(index: number): string {
  return LETTERS[index] ?? "";
}

export function badge(index: number): TemplateResult {
  return html`<span class="badge series-${index}">${letter(index)}</span>`;
}

/** A sample of the policy's line. */
export function swatch(index: number): TemplateResult {
  return html`<svg class="swatch series-${index}" viewBox="0 0 28 4" aria-hidden="true">
    ${svg`<path class="line" d="M0 2h28" />`}
  </svg>`;
}
