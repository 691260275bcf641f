import { createOn, type PlaygroundOptions } from "./create.js";
import { loadTools } from "./load-tools.js";
import { Playground } from "./playground.js";
import { Server } from "./socket/server.js";

export type { Server };

export interface ListenOptions extends PlaygroundOptions {
  /** The port on 127.0.0.1. The default is a free one. */
  port?: number | undefined;
  /**
   * A "wall" clock, the default, runs in real time and starts at the present. A "manual" one moves
   * only in `advance`. Either starts at `now` if that is given.
   */
  clock?: "wall" | "manual" | undefined;
}

/** Starts a Redis server that real client libraries can connect to. */
export async function listen(options: ListenOptions = {}): Promise<Server> {
  const { port = 0, clock = "wall" } = options;
  if (clock !== "wall" && clock !== "manual") {
    throw new RangeError(`clock must be "wall" or "manual", not ${JSON.stringify(clock)}.`);
  }
  const wallTime = clock === "wall" ? Date.now() : undefined;
  const playground = await createOn(loadTools, { ...options, now: options.now ?? wallTime });
  const server = new Server(await loadTools(), Playground.engineOf(playground), wallTime);
  await server.start(port);
  return server;
}
