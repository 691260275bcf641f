// Timing, tables and the scripts that the benchmarks share.

export function milliseconds(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

export async function millisecondsAwaiting(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export const median = (values) => percentile(values, 0.5);

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The same numbers in every run, from 0 up to `below`. */
export function seeded() {
  let state = 1;
  return (below) => {
    state = (state * 48271) % 2147483647;
    return state % below;
  };
}

export function figure(value) {
  return value.toLocaleString("en", { maximumSignificantDigits: 3 });
}

export function table(title, head, rows) {
  const line = (cells) =>
    `| ${cells.map((c) => (typeof c === "number" ? figure(c) : c)).join(" | ")} |`;
  console.log(`\n## ${title}\n\n${[head, head.map(() => "---"), ...rows].map(line).join("\n")}`);
}

export const CREATE = "XGROUP CREATE orders billing 0 MKSTREAM";

export function cycle(n) {
  return [
    `XADD orders ${n + 1}-0 item mug`,
    "XREADGROUP GROUP billing alice COUNT 1 STREAMS orders >",
    `XACK orders billing ${n + 1}-0`,
  ];
}

/** Commands that leave entries 1-0 to `count`-0 pending, read a thousand at a time. */
export function allPending(count) {
  const adds = times(count, (n) => `XADD orders ${n + 1}-0 item mug`);
  const reads = times(
    Math.ceil(count / 1000),
    () => "XREADGROUP GROUP billing alice COUNT 1000 STREAMS orders >",
  );
  return [CREATE, ...adds, ...reads];
}
