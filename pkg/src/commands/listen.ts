import { parseArgs } from "node:util";
import { wholeNumber } from "../command-line.js";
import type { ServerName } from "../index.js";
import { type ListenOptions, listen } from "../server.js";

export const usage = `pelscope listen         Serve the Redis protocol on 127.0.0.1, and a page that follows it
    --port N            The port for Redis clients (a free one)
    --page-port N       The port of the page (a free one)
    --clock manual      Move the clock only on the command PELSCOPE ADVANCE MS
    --now MS            The clock at the start, in Unix ms
    --server NAME       The server to answer as (redis-8.8)`;

export async function main(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({
    args,
    options: { port: text, "page-port": text, clock: text, now: text, server: text },
  });
  const pagePort = wholeNumber("page-port", values["page-port"]) ?? 0;
  const server = await listen({
    port: wholeNumber("port", values.port),
    clock: values.clock as ListenOptions["clock"],
    now: wholeNumber("now", values.now),
    server: values.server as ServerName | undefined,
  });
  console.log(`pelscope answers as ${server.playground.server} at ${server.url}`);
  try {
    // Clients need not wait for the HTTP modules to load.
    const { serveLivePage } = await import("../socket/live-page.js");
    console.log(`Watch it live at ${await serveLivePage(server, pagePort)}`);
  } catch (error) {
    await server.close();
    throw error;
  }
  console.log("Press Ctrl+C to stop.");
}
