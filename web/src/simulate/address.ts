import {
  defaultGroup,
  defaultPolicy,
  defaultServer,
  defaultWorkload,
  type Preset,
  presets,
  type SimulationSettings,
} from "pelscope/simulate";

const OWN = "own/";

function text({ server, workload, policies }: SimulationSettings): string {
  // JSON would turn a field that holds no number into `null`, which can mean "never".
  return JSON.stringify({ server, workload, policies }, (_, value) =>
    Number.isNaN(value) ? "NaN" : value,
  );
}

export function same(a: SimulationSettings, b: SimulationSettings): boolean {
  return text(a) === text(b);
}

/** The preset that these settings are, if they are untouched. */
export function presetOf(settings: SimulationSettings): Preset | undefined {
  return presets.find((preset) => same(preset, settings));
}

/** What follows `#simulate/`: a preset's ID, or every setting, so that new defaults change no link. */
export function routeOf(settings: SimulationSettings): string {
  return presetOf(settings)?.id ?? OWN + encodeURIComponent(text(settings));
}

/** The inverse of `routeOf`. The engine checks the values, and this only their places. */
export function settingsOf(route: string): SimulationSettings | undefined {
  if (!route.startsWith(OWN)) return presets.find(({ id }) => id === route);
  try {
    const json = decodeURIComponent(route.slice(OWN.length));
    const {
      server = defaultServer,
      workload,
      policies,
    }: SimulationSettings = JSON.parse(json, (_, value) => (value === "NaN" ? Number.NaN : value));
    const groups = workload.groups.map((group) => ({ ...defaultGroup, ...group }));
    const isEditable = [groups, policies].every(({ length }) => length >= 1 && length <= 4);
    if (!isEditable) return undefined;
    return {
      server,
      workload: { ...defaultWorkload, ...workload, groups },
      policies: policies.map((policy) => ({ ...defaultPolicy, ...policy })),
    };
  } catch {
    return undefined;
  }
}
