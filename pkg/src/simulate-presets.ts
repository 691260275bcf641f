import type {
  Policy,
  ServerName,
  SimulationSettings,
  WorkerGroup,
  Workload,
} from "../wasm/types.js";

export const defaultServer: ServerName = "redis-8.8";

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
  outageAtMs: 10_000,
  outageMs: 0,
  drainMs: 60_000,
};

export const defaultPolicy: Policy = {
  server: null,
  onFailure: "fail",
  retryDelayMs: 0,
  onShutdown: "silent",
  claimAfterMs: 10_000,
  claimWith: "read",
  sweepEveryMs: 5000,
  maxDeliveries: 5,
  ack: "xack",
  maxLen: null,
  trim: "plain",
};

export type PresetId =
  | "poison"
  | "recovery"
  | "noack"
  | "delref"
  | "threshold"
  | "outage"
  | "delay"
  | "trim"
  | "sweep"
  | "upgrade";

/** What a worker can do on a server that has neither XNACK nor CLAIM. */
const classic: Partial<Policy> = {
  onFailure: "nothing",
  onShutdown: "nothing",
  claimWith: "sweep",
};

/** Settings that make one point. */
export interface Preset extends SimulationSettings {
  id: PresetId;
}

function preset(id: PresetId, workload: Partial<Workload>, ...policies: Partial<Policy>[]): Preset {
  return {
    id,
    server: defaultServer,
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
  // In an outage, XNACK FAIL spends a good message's retries in milliseconds.
  preset("outage", { outageMs: 5000 }, { onFailure: "fail" }, { onFailure: "nothing" }),
  // A retry delay helps only if all the retries together outlast the outage.
  preset("delay", { outageMs: 5000 }, { retryDelayMs: 100 }, { retryDelayMs: 1500 }),
  // MAXLEN trims what a slow group has not read, and with ACKED it does not.
  preset(
    "trim",
    { groups: [{ ...defaultGroup, workers: 2 }] },
    { maxLen: 100 },
    { maxLen: 100, trim: "acked" },
  ),
  // What a crashed worker held stays pending until someone claims it.
  preset(
    "sweep",
    { crashes: 16, groups: [{ ...defaultGroup, processingMs: 130, batch: 10 }] },
    { claimWith: "sweep", claimAfterMs: null },
    { claimWith: "sweep" },
  ),
  // The usual worker for each server meets the same failures and restarts.
  preset(
    "upgrade",
    { failurePercent: 3, restarts: 6 },
    { server: "redis-7.2", ...classic },
    { server: "redis-8.8" },
  ),
];
