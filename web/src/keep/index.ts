import type { Lang } from "pelscope";
import type { Opening } from "../app/page.js";

/** What the page opens on. */
export async function opening(_lang: Lang): Promise<Opening> {
  return {};
}
