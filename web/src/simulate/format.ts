export { count } from "../components/format.js";

// English and Chinese write these figures alike.
const plain = new Intl.NumberFormat("en", { maximumFractionDigits: 3 });
const rough = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** An exact time, for a moment or a setting. */
export function seconds(ms: number): string {
  return `${plain.format(ms / 1000)}\u00a0s`;
}

/** A measured duration. */
export function duration(ms: number): string {
  return ms < 1000 ? `${ms}\u00a0ms` : `${rough.format(ms / 1000)}\u00a0s`;
}

/** Round values that cut the way from 0 to `most`, or a little further, into `parts` or fewer. */
export function ticks(most: number, parts: number): number[] {
  const least = Math.max(1, most / parts);
  const unit = 10 ** Math.floor(Math.log10(least));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= least) ?? 10);
  return Array.from({ length: Math.ceil(Math.max(1, most) / step) + 1 }, (_, i) => i * step);
}
