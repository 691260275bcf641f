import type { GroupTotals, SimulationSettings } from "pelscope/simulate";
import { count, duration, seconds } from "../format.js";

/** A preset's settings, and the totals of its first two policies. */
export interface Figures extends SimulationSettings {
  a: GroupTotals;
  b: GroupTotals;
}

export default {
  intro: "One command shows a rule; a thousand messages show why it matters",
  presetsLabel: "Presets",
  presets: {
    poison: {
      name: "Poison under SILENT",
      title: "Poison loops for ever under SILENT",
      point: ({ a, b, workload }: Figures) =>
        `SILENT takes each delivery back off the count, so the retry cap is never reached: ${count(workload.poison)} poison messages failed ${count(a.failedAttempts)} times, tied up every worker and left ${count(a.unread)} good ones unread. Under FAIL they were dead-lettered after ${count(b.failedAttempts)} failures in all, and the other ${count(b.finished)} were finished.`,
    },
    recovery: {
      name: "XNACK or wait",
      title: "XNACK recovers faster than waiting out idle time",
      point: ({ a, b }: Figures) =>
        `A message that is left pending must sit out the claim threshold, and took ${duration(a.recovery?.meanMs ?? 0)} on average to recover. One that XNACK releases can be claimed at once, and took ${duration(b.recovery?.meanMs ?? 0)}.`,
    },
    noack: {
      name: "NOACK in a crash",
      title: "NOACK loses work in a crash",
      point: ({ a, b, workload }: Figures) =>
        `With NOACK, Redis keeps no record of what a worker holds, so ${count(workload.crashes)} crashes lost ${count(a.lost)} messages. With XACK the same crashes lost ${count(b.lost)}: what the dead workers held stayed pending, and was claimed.`,
    },
    delref: {
      name: "DELREF or ACKED",
      title: "DELREF robs a slow group, and ACKED does not",
      point: ({ a, b, workload }: Figures) =>
        `With DELREF the fast group deletes each entry once it is done, so analytics never got ${count(a.lost)} of the ${count(workload.messages)} messages, and its lag looked healthy. ACKED keeps an entry until every group is done with it, and analytics finished ${count(b.finished)}.`,
    },
    threshold: {
      name: "Claiming too soon",
      title: "Claiming too soon gets work done twice",
      point: ({ a, b, policies: [short, long] }: Figures) =>
        `Redis cannot tell a slow worker from a dead one. Claiming after ${duration(short?.claimAfterMs ?? 0)} took messages from workers that were still busy with them, and ${count(a.processedTwice)} were processed twice. Waiting ${duration(long?.claimAfterMs ?? 0)} brought that down to ${count(b.processedTwice)}.`,
    },
  },
  own: {
    title: "Your own simulation",
    point: (messages: number) =>
      `Each policy meets the same workload: ${count(messages)} ${messages === 1 ? "message" : "messages"}, with the same failures, crashes and restarts.`,
  },

  overTime: "Over time",
  charts: {
    pending: { title: "Pending", meaning: "delivered, not acknowledged" },
    lag: { title: "Lag", meaning: "waiting for a first delivery" },
    length: { title: "Stream length", meaning: "entries kept" },
    lost: { title: "Lost", meaning: "so far" },
    processedTwice: { title: "Processed twice", meaning: "so far" },
    failedAttempts: { title: "Failed attempts", meaning: "so far" },
  },
  producerStopped: "producer has stopped",
  groupShown: "Group shown",
  reportedLag: (lag: number | null) => `(XINFO: ${lag === null ? "nil" : count(lag)})`,
  momentIn: (chart: string) => `Moment in the chart: ${chart}`,
  at: (time: string) => `At ${time}`,
  pickHint: "Click a chart to pick a moment.",
  open: (letter: string) => `Open ${letter} in the playground`,

  totalsOf: (group: string) => `Totals for ${group}`,
  totals: {
    finished: { title: "Finished", meaning: "the work took effect" },
    deadLettered: { title: "Dead-lettered", meaning: "set aside at the retry cap" },
    lost: { title: "Lost", meaning: "unfinished, and can never be delivered" },
    inProgress: { title: "Still in progress", meaning: "pending, or with a worker" },
    unread: { title: "Still unread", meaning: "never delivered" },
    produced: { title: "All messages", meaning: "the sum of the five above" },
    processedTwice: { title: "Processed twice", meaning: "finished more than once" },
    deadLetteredHealthy: { title: "Dead-lettered needlessly", meaning: "not poison" },
    failedAttempts: { title: "Failed attempts", meaning: "poison and passing failures" },
    recovery: { title: "Time to recover", meaning: "mean, from first setback to finished" },
    ended: { title: "Run ended", meaning: "in simulated time" },
  },
  longest: (time: string) => `longest ${time}`,
  recovered: (recovered: number, setBack: number) =>
    `${count(recovered)} of ${count(setBack)} recovered`,
  endings: { atRest: "came to rest", timeUp: "time ran out", stepLimit: "hit the step limit" },

  settings: "Simulation settings",
  policies: "Policies",
  policy: (letter: string) => `Policy ${letter}`,
  addPolicy: "Add a policy",
  workload: "Workload",
  group: (name: string) => `Group ${name}`,
  addGroup: "Add a group",
  remove: (name: string) => `Remove ${name}`,
  fields: {
    onFailure: "On failure",
    onShutdown: "On graceful restart",
    claimAfterMs: "Claim after (ms)",
    maxDeliveries: "Retry cap (deliveries)",
    ack: "Acknowledge with",
    messages: "Messages",
    perSecond: "Added per second",
    seed: "Seed",
    failurePercent: "Passing failures (%)",
    poison: "Poison messages",
    drainMs: "Time to drain (ms)",
    crashes: "Crashes",
    restarts: "Graceful restarts",
    downtimeMs: "Downtime (ms)",
    workers: "Workers",
    processingMs: "Processing (ms)",
    batch: "Read at a time",
  },
  doNothing: "Do nothing",
  never: "never",
  noCap: "no cap",
  named: {
    onFailure: (action: string) => `${action} on failure`,
    onShutdown: (action: string) => `${action} on restart`,
    claimAfterMs: (ms: number | null) =>
      ms === null ? "Never claim" : `Claim after ${seconds(ms)}`,
    maxDeliveries: (cap: number | null) => (cap === null ? "No cap" : `Cap of ${count(cap)}`),
  },

  run: "Run",
  runHint: "Each change runs it too.",
  cancel: "Cancel",
  progress: "Simulation progress",
  stale: "The results shown are from earlier settings.",
  outOfRange: (field: string, min: number, max: number) =>
    `“${field}” must be a whole number from ${count(min)} to ${count(max)}.`,
  tooLarge: (size: number, max: number) =>
    `Messages × groups × policies is ${count(size)}, and the limit is ${count(max)}.`,
  historyTooLong: (steps: number, megabytes: number) =>
    `A playground takes ${count(steps)} steps or ${megabytes} MB, and the history up to this moment is longer. Pick an earlier moment.`,
  failed: (detail: string) => `The simulator stopped. Press Run to try again. ${detail}`,
};
