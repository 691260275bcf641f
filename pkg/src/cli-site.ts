import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, readdir } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

const SITE = fileURLToPath(new URL("../../web/dist", import.meta.url));
const HOST = "127.0.0.1";
/** Browsers keep saved work for each port, so the same one is used whenever it is free. */
const USUAL_PORT = 4880;

export async function serve(port: number | undefined): Promise<void> {
  const server = createServer(sirv(SITE, { dev: true, etag: true }));
  try {
    await once(server.listen(port ?? USUAL_PORT, HOST), "listening");
  } catch (error) {
    if (port !== undefined) throw error;
    await once(server.listen(0, HOST), "listening");
  }
  console.log(`pelscope is at http://${HOST}:${(server.address() as AddressInfo).port}/`);
  console.log("Press Ctrl+C to stop.");
}

/** The site has an index.html of its own, which must not replace someone else's. */
export async function copy(folder: string): Promise<void> {
  const taken = existsSync(folder) && (await readdir(folder)).length > 0;
  if (taken && !existsSync(join(folder, "pelscope.js"))) {
    throw new Error(
      `${folder} holds other files. Name a new folder, such as ${join(folder, "pelscope")}.`,
    );
  }
  await cp(SITE, folder, { recursive: true });
  console.log(`Copied the site to ${folder}. Embeds load ${join(folder, "pelscope.js")}.`);
}
