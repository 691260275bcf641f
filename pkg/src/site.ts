import { fileURLToPath } from "node:url";

/** The folder of the built site. */
export const SITE: string = fileURLToPath(new URL("../../web/dist", import.meta.url));
