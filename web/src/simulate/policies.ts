import { html, svg, type TemplateResult } from "lit";
import type { ServerName } from "pelscope";
import {
  type AckPolicy,
  defaultPolicy,
  type Policy,
  type SimulationSettings,
} from "pelscope/simulate";
import type { Text } from "./text/index.js";

export const LETTERS = ["A", "B", "C", "D"];
export const POLICY_FIELDS = [
  "server",
  "onFailure",
  "retryDelayMs",
  "onShutdown",
  "claimAfterMs",
  "claimWith",
  "sweepEveryMs",
  "maxDeliveries",
  "ack",
  "maxLen",
  "trim",
] as const satisfies (keyof Policy)[];

export const SERVERS: Record<ServerName, string> = {
  "redis-7.0": "Redis 7.0",
  "redis-7.2": "Redis 7.2",
  "redis-7.4": "Redis 7.4",
  "redis-8.6": "Redis 8.6",
  "redis-8.8": "Redis 8.8",
  "valkey-9.1": "Valkey 9.1",
};

const ACKS: Record<AckPolicy, string> = {
  xack: "XACK",
  noack: "NOACK",
  keepref: "XACKDEL KEEPREF",
  delref: "XACKDEL DELREF",
  acked: "XACKDEL ACKED",
};

/** The name of each choice, for each setting that has choices. */
export function choiceNames(t: Text) {
  const handBacks = {
    nothing: t.doNothing,
    silent: "XNACK SILENT",
    fail: "XNACK FAIL",
    fatal: "XNACK FATAL",
  };
  return {
    server: SERVERS,
    onFailure: handBacks,
    onShutdown: handBacks,
    claimWith: { read: "XREADGROUP CLAIM", sweep: "XAUTOCLAIM" },
    ack: ACKS,
    trim: { plain: "MAXLEN", acked: "MAXLEN ACKED" },
  };
}

/** The settings that the policy's other settings leave with no effect. */
export function unused(policy: Policy): (keyof Policy)[] {
  const names: (keyof Policy)[] = policy.maxLen === null ? ["trim"] : [];
  // With NOACK nothing is pending, so there is nothing to hand back, claim or count.
  if (policy.ack === "noack")
    names.push("onFailure", "onShutdown", "claimAfterMs", "maxDeliveries");
  if (policy.ack === "noack" || policy.claimAfterMs === null)
    names.push("claimWith", "sweepEveryMs");
  if (policy.claimWith !== "sweep") names.push("sweepEveryMs");
  return names;
}

/** A disabled field cannot be mended, so the number in it must not get the run refused. */
export function runnable(settings: SimulationSettings): SimulationSettings {
  const policies = settings.policies.map((policy) => {
    const numbers = unused(policy).filter((name) => typeof policy[name] === "number");
    return { ...policy, ...Object.fromEntries(numbers.map((name) => [name, defaultPolicy[name]])) };
  });
  return { server: settings.server, workload: settings.workload, policies };
}

/** The policies, each with the server that it runs on. */
export function placed({
  server,
  policies,
}: SimulationSettings): (Policy & { server: ServerName })[] {
  return policies.map((policy) => ({ ...policy, server: policy.server ?? server }));
}

/** The settings on which the policies that use them do not all agree. */
export function differences(policies: Policy[]): (keyof Policy)[] {
  return POLICY_FIELDS.filter((name) => {
    const users = policies.filter((policy) => !unused(policy).includes(name));
    return users.some((policy) => policy[name] !== users[0]?.[name]);
  });
}

/** Names each policy by what sets it apart. */
export function policyNames(settings: SimulationSettings, t: Text): string[] {
  const [policies, names] = [placed(settings), choiceNames(t)];
  const differing = differences(policies);
  return policies.map((policy, index) => {
    const parts: Record<keyof Policy, string> = {
      server: names.server[policy.server],
      onFailure: t.named.onFailure(names.onFailure[policy.onFailure]),
      retryDelayMs: t.named.retryDelayMs(policy.retryDelayMs),
      onShutdown: t.named.onShutdown(names.onShutdown[policy.onShutdown]),
      claimAfterMs: t.named.claimAfterMs(policy.claimAfterMs),
      claimWith: names.claimWith[policy.claimWith],
      sweepEveryMs: t.named.sweepEveryMs(policy.sweepEveryMs),
      maxDeliveries: t.named.maxDeliveries(policy.maxDeliveries),
      ack: names.ack[policy.ack],
      maxLen: t.named.maxLen(policy.maxLen),
      trim: names.trim[policy.trim],
    };
    const own = differing.filter((name) => !unused(policy).includes(name));
    return own.map((name) => parts[name]).join(" · ") || t.policy(letter(index));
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
