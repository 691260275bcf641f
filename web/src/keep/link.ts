import type { SavedComparison } from "../compare/comparison.js";

export interface Shared {
  history: string;
  position: number;
  comparison?: SavedComparison | undefined;
}

/** The URL fragment that holds `shared`. */
export async function writeLink(shared: Shared): Promise<string> {
  const packed = new Blob([JSON.stringify(shared)])
    .stream()
    .pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  return `s1.${btoa(String.fromCharCode(...bytes))}`;
}
