import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { parseArgs } from "node:util";
import sirv from "sirv";
import { WrongCall, wholeNumber } from "../command-line.js";
import { createPlayground, type ServerName } from "../index.js";
import { SITE } from "../site.js";

export const usage = `pelscope [--port N]     Serve the playground on 127.0.0.1 (port 4880, or a free one)
    --server NAME       Print an address that starts new work on this server`;
const HOST = "127.0.0.1";
/** Browsers keep saved work for each port, so the same one is used whenever it is free. */
const USUAL_PORT = 4880;

export async function main(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { port: { type: "string" }, server: { type: "string" } },
  });
  if (positionals.length) throw new WrongCall(`There is no command "${positionals[0]}".`);
  const port = wholeNumber("port", values.port);
  const chosen =
    values.server && (await createPlayground({ server: values.server as ServerName })).server;
  // The files are public, and an embed on another origin loads them as modules.
  const server = createServer(
    sirv(SITE, {
      dev: true,
      etag: true,
      setHeaders: (response) => response.setHeader("Access-Control-Allow-Origin", "*"),
    }),
  );
  try {
    await once(server.listen(port ?? USUAL_PORT, HOST), "listening");
  } catch (error) {
    if (port !== undefined) throw error;
    await once(server.listen(0, HOST), "listening");
  }
  const address = `http://${HOST}:${(server.address() as AddressInfo).port}/`;
  console.log(`pelscope is at ${address}${chosen ? `?server=${chosen}` : ""}`);
  console.log("Press Ctrl+C to stop.");
}
