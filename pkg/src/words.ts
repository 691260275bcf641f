/** One word of a command. It needs no quoting. */
export type Word = string | number | bigint | Uint8Array;

const encoder = new TextEncoder();

function bytesOf(word: Word): Uint8Array {
  // Not `instanceof`, which fails for a Buffer inside Jest's sandbox.
  if (ArrayBuffer.isView(word))
    return new Uint8Array(word.buffer, word.byteOffset, word.byteLength);
  if (Number.isInteger(word) && !Number.isSafeInteger(word)) {
    throw new RangeError(`${word} is too large for a number. Pass it as a string or a bigint.`);
  }
  if (["string", "number", "bigint"].includes(typeof word)) return encoder.encode(String(word));
  throw new TypeError(`A word must be a string, a number or bytes, not ${String(word)}.`);
}

/** The words' bytes one after another, and the length of each. */
export function pack(words: readonly Word[]): [Uint8Array, Uint32Array] {
  if (!words.length) throw new TypeError("A command needs at least one word.");
  const parts = Array.from(words, bytesOf);
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let end = 0;
  for (const part of parts) {
    bytes.set(part, end);
    end += part.length;
  }
  return [bytes, Uint32Array.from(parts, (part) => part.length)];
}
