const UNIT_MS = [86_400_000, 3_600_000, 60_000, 1000];

/** A whole number with commas. `toLocaleString` is slow enough to show in a frame. */
export function count(n: number): string {
  return String(n).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** A duration in its two largest units, given their names from days down to milliseconds. */
export function duration(ms: number, units: string[]): string {
  if (ms > 0 && ms < 1000) return `${ms} ${units[4]}`;
  if (ms < 60_000) return `${Math.floor(ms / 100) / 10} ${units[3]}`;
  const unit = UNIT_MS.findIndex((size) => ms >= size);
  const [size = 1, next = 1] = UNIT_MS.slice(unit);
  const rest = Math.floor((ms % size) / next);
  return `${count(Math.floor(ms / size))} ${units[unit]}${rest ? ` ${rest} ${units[unit + 1]}` : ""}`;
}

/** Time since the start, as a stopwatch shows it: `+00:42.0`, or `+26:00:42.0`. */
export function stopwatch(ms: number): string {
  const hours = Math.floor(ms / 3_600_000);
  return `+${hours ? `${hours}:` : ""}${new Date(ms % 3_600_000).toISOString().slice(14, 21)}`;
}
