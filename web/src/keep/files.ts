// Text to a download, and a chosen file to text.
import type { Text } from "./text/index.js";

/** The engine's own limit for a script, checked here so that a larger file is not even read. */
const FILE_MIB = 256;

export function download(name: string, parts: string[]): void {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The download may not have begun when the click returns.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function saveHistory(parts: string[]): void {
  download("history.pelscope", parts);
}

export async function readText(file: File, text: Text): Promise<string> {
  if (file.size > FILE_MIB << 20) throw new Error(text.file.tooLarge(FILE_MIB));
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(text.file.notText);
  }
}
