import type * as Types from "../wasm/types.js";
import { loadTools } from "./load-tools.js";
import { defaultGroup, defaultPolicy, defaultServer, defaultWorkload } from "./simulate-presets.js";

export type {
  AckPolicy,
  ClaimWith,
  GroupSample,
  GroupTotals,
  HandBack,
  Policy,
  Recovery,
  RunEnding,
  RunReport,
  RunSample,
  SimulationMoment,
  SimulationRefusal,
  SimulationReport,
  SimulationSettings,
  TrimPolicy,
  WorkerGroup,
  Workload,
} from "../wasm/types.js";
export * from "./simulate-presets.js";

/** A preset, or settings of your own. What is left out takes its default. */
export interface Scenario {
  /** Ignored: a preset has one. */
  id?: string;
  /** The server of each policy that names none. The default is "redis-8.8". */
  server?: Types.ServerName;
  workload?: Partial<Omit<Types.Workload, "groups">> & { groups?: Partial<Types.WorkerGroup>[] };
  policies?: Partial<Types.Policy>[];
}

/** The choices that a server can run, for each setting of a policy that has choices. */
export type PolicyChoices = {
  [Name in "onFailure" | "onShutdown" | "claimWith" | "ack" | "trim"]: Types.Policy[Name][];
};

export interface SimulateOptions {
  /** Called now and then with the share that is done, and at the end with 1. */
  onProgress?: (share: number) => void;
  /** Aborting rejects the promise with the signal's reason. */
  signal?: AbortSignal;
}

interface Job<Result> {
  work(steps: number): Result | null | undefined;
  progress(): number;
  free(): void;
}

const STEPS_AT_A_TIME = 500;
const SLICE_MS = 30;

/**
 * Runs each policy on the same workload, in slices that let other tasks run. A bad setting
 * rejects with a `RangeError` whose `cause` is a `SimulationRefusal`.
 */
export async function simulate(
  scenario: Scenario = {},
  options: SimulateOptions = {},
): Promise<Types.SimulationReport> {
  const settings = json(await withDefaults(scenario));
  const { Simulation } = await loadTools();
  return finish<Types.SimulationReport>(new Simulation(settings), options);
}

/** The commands of one policy's run up to a moment, for `createPlayground({ history })`. */
export async function historyAt(
  scenario: Scenario,
  moment: Types.SimulationMoment,
  options: SimulateOptions = {},
): Promise<string> {
  const given = [json(await withDefaults(scenario)), json({ ...moment })] as const;
  const { SimulationReplay } = await loadTools();
  return finish(new SimulationReplay(...given), options);
}

/** What a server can run. Every server has the first choice of each setting. */
export async function policyChoices(server: Types.ServerName): Promise<PolicyChoices> {
  const choices = (await loadTools()).policyChoices(String(server));
  if (!choices) throw new RangeError(`There is no server ${JSON.stringify(server)}.`);
  return choices;
}

/** `policy`, with the first of the `choices` in place of each setting that is not among them. */
export function fitPolicy(policy: Types.Policy, choices: PolicyChoices): Types.Policy {
  const lacking = Object.entries<string[]>(choices).filter(
    ([name, offered]) => !offered.includes(policy[name as keyof PolicyChoices]),
  );
  return { ...policy, ...Object.fromEntries(lacking.map(([name, [first]]) => [name, first])) };
}

async function finish<Result>(job: Job<Result>, options: SimulateOptions): Promise<Result> {
  const { onProgress, signal } = options;
  try {
    for (;;) {
      signal?.throwIfAborted();
      const end = performance.now() + SLICE_MS;
      let result: Result | null | undefined;
      do result = job.work(STEPS_AT_A_TIME);
      while (!result && performance.now() < end);
      onProgress?.(result ? 1 : job.progress());
      if (result) return result;
      await new Promise((resolve) => setTimeout(resolve));
    }
  } finally {
    job.free();
  }
}

/** Whatever is of the wrong kind is passed on as it is, for the engine to refuse. */
async function withDefaults(scenario: Scenario): Promise<unknown> {
  if (!isRecord(scenario as unknown)) throw new TypeError("scenario must be an object.");
  const { id: _, server = defaultServer, workload = {}, policies = [{}], ...unknown } = scenario;
  const given = workload?.groups ?? [{}];
  const groups = Array.isArray(given) ? given.map((group) => fill(defaultGroup, group)) : given;
  const tools = await loadTools();
  const completePolicy = (policy: Partial<Types.Policy>) => {
    const choices = tools.policyChoices(String(policy?.server ?? server));
    return fill(choices ? fitPolicy(defaultPolicy, choices) : defaultPolicy, policy);
  };
  return {
    ...unknown,
    server,
    workload: fill(defaultWorkload, isRecord(workload) ? { ...workload, groups } : workload),
    policies: Array.isArray(policies) ? policies.map(completePolicy) : policies,
  };
}

function isRecord(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function fill(defaults: object, given: unknown): unknown {
  if (!isRecord(given)) return given;
  const present = Object.entries(given).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(present) };
}

/** JSON would turn NaN and Infinity into `null`, which some settings take to mean "never". */
function json(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) =>
    typeof value === "number" && !Number.isFinite(value) ? String(value) : value,
  );
}
