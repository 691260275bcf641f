import { existsSync } from "node:fs";
import { cp, readdir } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { only } from "../command-line.js";
import { SITE } from "../site.js";

export const usage =
  "pelscope copy FOLDER    Copy the site, with pelscope.js for embeds, into a folder";

export async function main(args: string[]): Promise<void> {
  const folder = only("FOLDER", parseArgs({ args, allowPositionals: true }).positionals);
  // The site has an index.html of its own, which must not replace someone else's.
  const taken = existsSync(folder) && (await readdir(folder)).length > 0;
  if (taken && !existsSync(join(folder, "pelscope.js"))) {
    throw new Error(
      `${folder} holds other files. Name a new folder, such as ${join(folder, "pelscope")}.`,
    );
  }
  await cp(SITE, folder, { recursive: true });
  console.log(`Copied the site to ${folder}. Embeds load ${join(folder, "pelscope.js")}.`);
}
