import type { Policy, SimulationSettings, WorkerGroup, Workload } from "../wasm/types.js";

export const defaultGroup: WorkerGroup = {
  name: "billing",
  workers: 4,
  processingMs: 100,
  batch: 1,
};

export const defaultWorkload: Workload = {
  seed: 1,
  messages: 1000,
  perSecond: 25,
  groups: [defaultGroup],
  failurePercent: 0,
  poison: 0,
  crashes: 0,
  restarts: 0,
  downtimeMs: 2000,
  drainMs: 60_000,
};

export const defaultPolicy: Policy = {
  onFailure: "fail",
  onShutdown: "silent",
  claimAfterMs: 10_000,
  maxDeliveries: 5,
  ack: "xack",
};

export type PresetId = "poison" | "recovery" | "noack" | "delref" | "threshold";

/** Settings that make one point. */
export interface Preset extends SimulationSettings {
  id: PresetId;
}

function preset(id: PresetId, workload: Partial<Workload>, ...policies: Partial<Policy>[]): Preset {
  return {
    id,
    workload: { ...defaultWorkload, ...workload },
    policies: policies.map((policy) => ({ ...defaultPolicy, ...policy })),
  };
}

export const presets: readonly [Preset, ...Preset[]] = [
  // Poison loops for ever under SILENT.
  preset(
    "poison",
    { poison: 4, drainMs: 20_000 },
    { onFailure: "silent" },
    { onFailure: "fail" },
    { onFailure: "fatal" },
  ),
  // XNACK recovers faster than waiting out the idle time.
  preset(
    "recovery",
    { failurePercent: 8, restarts: 6 },
    { onFailure: "nothing", onShutdown: "nothing" },
    { onFailure: "fail", onShutdown: "silent" },
  ),
  // NOACK loses work in a crash.
  preset(
    "noack",
    { crashes: 16, groups: [{ ...defaultGroup, processingMs: 130, batch: 10 }] },
    { ack: "noack" },
    { ack: "xack" },
  ),
  // DELREF robs a slow group, and ACKED does not.
  preset(
    "delref",
    { groups: [defaultGroup, { name: "analytics", workers: 2, processingMs: 130, batch: 1 }] },
    { ack: "delref" },
    { ack: "acked" },
  ),
  // A claim threshold below the processing time has the same work done twice.
  preset(
    "threshold",
    { groups: [{ ...defaultGroup, workers: 8, processingMs: 240 }] },
    { claimAfterMs: 250 },
    { claimAfterMs: 2000 },
  ),
];
