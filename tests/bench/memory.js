// A million small entries, all pending. Wasm memory never shrinks, so its size is the peak.
import { createPlayground } from "pelscope";
import { loadCore } from "../../pkg/dist/load.js";
import { allPending, table } from "./measure.js";
import { withRedis } from "./peers.js";

export async function memory() {
  const lines = allPending(1_000_000);
  const pg = await createPlayground();
  pg.runScript(lines.join("\n"));
  const { memory } = await (await loadCore()).default();
  const ours = memory.buffer.byteLength / 1e6;
  pg.free();

  const theirs = await withRedis(async ({ cli }) => {
    cli(["--pipe"], `${lines.join("\r\n")}\r\n`);
    return Number(cli(["INFO", "memory"]).match(/used_memory:(\d+)/)[1]) / 1e6;
  });
  table(
    "Memory",
    ["Peak wasm memory, MB", "Redis `used_memory`, MB", "Ratio (target 2)"],
    [[ours, theirs, ours / theirs]],
  );
}
