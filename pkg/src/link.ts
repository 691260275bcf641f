// Work as a URL fragment, and back. Nothing here touches the page or the engine.
import { checkWork, FORMAT, Unreadable, type Work } from "./work.js";

/** The most that a link may unpack to. */
export const LINK_BYTES = 16 << 20;
/** The longest fragment that the page hands out: mail and chat programs cut long addresses. */
const LINK_CHARACTERS = 32_000;

/** The URL fragment, without its `#`, that holds `work`. */
export function writeLink(work: Work): Promise<string> {
  return pack(new Blob([JSON.stringify(work)]));
}

/** Like `writeLink`, but with no result if the work is too long for a link. */
export async function writeLinkIfShort(work: Work): Promise<string | undefined> {
  const json = new Blob([JSON.stringify(work)]);
  if (json.size > LINK_BYTES) return undefined;
  const fragment = await pack(json);
  return fragment.length > LINK_CHARACTERS ? undefined : fragment;
}

/** Reads a fragment without its `#`. It rejects only with `Unreadable`. */
export async function readLink(fragment: string): Promise<Work> {
  const [prefix = "", format] = /^s(\d+)\./.exec(fragment) ?? [];
  if (Number(format) > FORMAT) throw new Unreadable("newer");
  if (!(Number(format) >= 1)) throw new Unreadable("damaged");
  try {
    return checkWork(JSON.parse(await unpack(fragment.slice(prefix.length))));
  } catch (error) {
    throw error instanceof Unreadable ? error : new Unreadable("damaged");
  }
}

async function pack(json: Blob): Promise<string> {
  const packed = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `s${FORMAT}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** The most that is inflated at once, which can grow a thousandfold before it is counted. */
const SLICE = 4096;

function unpack(base64url: string): Promise<string> {
  const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
  let [read, unpacked] = [0, 0];
  const slices = new ReadableStream<BufferSource>({
    pull(stream) {
      if (read >= binary.length) return stream.close();
      stream.enqueue(Uint8Array.from(binary.slice(read, read + SLICE), (c) => c.charCodeAt(0)));
      read += SLICE;
    },
  });
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      unpacked += chunk.length;
      if (unpacked > LINK_BYTES) throw new Unreadable("tooLarge");
      stream.enqueue(chunk);
    },
  });
  const json = slices.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
  return new Response(json).text().catch(() => {
    // A Response hides the stream's own error.
    throw new Unreadable(unpacked > LINK_BYTES ? "tooLarge" : "damaged");
  });
}
