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
    outage: {
      name: "FAIL in an outage",
      title: "In an outage, XNACK FAIL dead-letters good messages",
      point: ({ a, b, workload }: Figures) =>
        `The service that the workers call is down for ${duration(workload.outageMs)}, and refuses at once. XNACK has no delay, so each message used up its retries in milliseconds, and ${count(a.deadLetteredHealthy)} good ones were dead-lettered. When workers left failed messages pending, the retry came after the outage, and ${count(b.deadLetteredHealthy)} were dead-lettered.`,
    },
    delay: {
      name: "How long to delay",
      title: "The retries together must outlast the outage",
      point: ({ a, b, workload, policies: [short, long] }: Figures) =>
        `A worker waits before it hands a failed message back. In an outage of ${duration(workload.outageMs)}, waiting ${duration(short?.retryDelayMs ?? 0)} still sent ${count(a.deadLetteredHealthy)} good messages to the dead-letter stream. Waiting ${duration(long?.retryDelayMs ?? 0)} sent ${count(b.deadLetteredHealthy)}: new messages stayed in the stream until the service was back.`,
    },
    trim: {
      name: "MAXLEN or ACKED",
      title: "MAXLEN trims unread messages, unless it has ACKED",
      point: ({ a, b, policies: [plain] }: Figures) =>
        `The workers are a little too slow, and the producer keeps the stream to ${count(plain?.maxLen ?? 0)} entries. A plain MAXLEN lost ${count(a.lost)} messages, with no error. With ACKED it lost ${count(b.lost)}, and the stream grew past its limit instead.`,
    },
    sweep: {
      name: "Who sweeps up?",
      title: "What a crashed worker held stays stuck until someone claims it",
      point: ({ a, b, workload }: Figures) =>
        `Redis never delivers a pending message again by itself. With nobody claiming, ${count(workload.crashes)} crashes left ${count(a.inProgress)} messages pending for ever. When one worker also swept with XAUTOCLAIM, ${count(b.inProgress)} were left, and recovery took ${duration(b.recovery?.meanMs ?? 0)} on average.`,
    },
    upgrade: {
      name: "Redis 7.2 or 8.8",
      title: "Redis 8.8 retries at once, where 7.2 waits for a sweep",
      point: ({ a, b }: Figures) =>
        `On Redis 7.2 a failed message stays pending until it has been idle long enough for XAUTOCLAIM, and took ${duration(a.recovery?.meanMs ?? 0)} on average to recover. On 8.8, XNACK hands it to a reader with CLAIM, and it took ${duration(b.recovery?.meanMs ?? 0)}. They finished ${count(a.finished)} and ${count(b.finished)} messages.`,
    },
  },
  own: {
    title: "Your own simulation",
    point: (messages: number) =>
      `Each policy meets the same workload: ${count(messages)} ${messages === 1 ? "message" : "messages"}, with the same failures, crashes and restarts.`,
  },

  cutShort: (letter: string, time: string) =>
    `Policy ${letter} was stopped at the step limit, after ${time}. Its figures cover only that part of the run.`,
  damagedAddress:
    "The address names no preset, and no settings that can be read. Its link may have been cut short.",
  droppedYetFinished:
    "The playground will show some finished messages as dropped: Redis removed their records while a worker had them, so that worker's acknowledgement found nothing.",

  overTime: "Over time",
  charts: {
    pending: { title: "Pending", meaning: "delivered, not acknowledged" },
    lag: { title: "Lag", meaning: "waiting for a first delivery" },
    length: { title: "Stream length", meaning: "entries kept" },
    lost: { title: "Lost", meaning: "so far" },
    deadLetters: { title: "Dead letters", meaning: "so far" },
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
    deadLettered: {
      title: "Dead-lettered",
      meaning: "set aside at the retry cap, and never finished",
    },
    lost: { title: "Lost", meaning: "unfinished, and can never be delivered" },
    inProgress: { title: "Still in progress", meaning: "pending, or with a worker" },
    unread: { title: "Still unread", meaning: "never delivered" },
    deadLetters: { title: "Dead letters", meaning: "all copies, of finished messages too" },
    acknowledged: { title: "Acknowledged", meaning: "as the playground shows it" },
    dropped: { title: "Dropped", meaning: "by DELREF or a sweep; a worker may still finish it" },
    produced: { title: "All messages", meaning: "the sum of the five above" },
    processedTwice: { title: "Processed twice", meaning: "finished more than once" },
    deadLetteredHealthy: { title: "Dead-lettered needlessly", meaning: "not poison" },
    failedAttempts: {
      title: "Failed attempts",
      meaning: "poison, passing failures and the outage",
    },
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
    server: "Server",
    onFailure: "On failure",
    retryDelayMs: "Retry delay (ms)",
    claimWith: "Claim with",
    sweepEveryMs: "Sweep every (ms)",
    maxLen: "Trim to (entries)",
    trim: "Trim with",
    outageMs: "Service outage (ms)",
    outageAtMs: "Outage starts at (ms)",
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
    retryDelayMs: (ms: number) => (ms ? `Retry after ${seconds(ms)}` : "No retry delay"),
    sweepEveryMs: (ms: number) => `Sweep every ${seconds(ms)}`,
    maxLen: (most: number | null) => (most === null ? "Never trim" : `Trim to ${count(most)}`),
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
  needsServer: (field: string, since: string, server: string) =>
    `The choice for “${field}” needs Redis ${since}, and the server is ${server}.`,
  tooLarge: (size: number, max: number) =>
    `Messages × groups × policies is ${count(size)}, and the limit is ${count(max)}.`,
  historyTooLong: (steps: number, megabytes: number) =>
    `A playground takes ${count(steps)} steps or ${megabytes} MB, and the history up to this moment is longer. Pick an earlier moment.`,
  failed: (detail: string) => `The simulator stopped. Press Run to try again. ${detail}`,
};
