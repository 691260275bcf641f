import { LINK_BYTES, writeLink } from "../link.js";

/** Where `npx pelscope` serves the page. */
export const USUAL_PAGE = "http://127.0.0.1:4880/";

/** An address that opens a stored history in the page, at its end. */
export async function historyLink(history: string, steps: number, page: string): Promise<string> {
  const work = { history, position: steps };
  if (Buffer.byteLength(JSON.stringify(work)) > LINK_BYTES) {
    throw new RangeError("The history is too long for a link. Save it as a file.");
  }
  return new URL(`#${await writeLink(work)}`, page).href;
}
