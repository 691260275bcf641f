// Rewrites the written replies that differ, and nothing else.
import type { Finding } from "./judge.js";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;" };
/** A remark after a reply of one line. */
const REMARK =
  /^\s*(?:"(?:[^"\\]|\\.)*"|\(integer\) \S+|\(nil\)|\w+)(\s+(?:#|\/\/|<<|&lt;&lt;).*)$/;

const leadingSpace = (line: string): number => line.length - line.trimStart().length;

/** `text` is the file as it is, with any byte order mark and line endings. */
export function update(text: string, findings: Finding[]): string {
  // Lines are at the even indexes, and their endings between them.
  const parts = text.split(/(\r\n?|\n)/);
  for (const { update: wanted } of findings.toReversed()) {
    if (!wanted || wanted.source.form === "highlighted") continue;
    const { source, reply, actual } = wanted;
    const isHtml = source.form === "html";
    const [first, last] = [reply[0], reply[1] - 1].map((line) => 2 * (source.line + line - 2));
    const written = source.text.split("\n", reply[1] - 1).slice(reply[0] - 1);
    // A reply that is not where it should be is in an attribute, or is spelt in some other way.
    const isInPlace = (line: string, index: number) =>
      parts[first + 2 * index]?.replace(/&\w+;|&#\w+;|\W/g, "").includes(line.replace(/\W/g, ""));
    if (!written.every(isInPlace)) continue;
    // The first of ten items is indented by one more space than its list.
    const alignment = /^ +1[)#]/.test(written[0]) && written.length > 9 ? leadingSpace(actual) : 0;
    const margin = /^[\s>]*/.exec(parts[first])?.[0] ?? "";
    const prefix = margin.slice(0, margin.length - alignment);
    const closing = (isHtml && /<\/.*/.exec(parts[last])?.[0]) || "";
    const remark =
      first === last
        ? REMARK.exec(parts[last].slice(margin.length, parts[last].length - closing.length))?.[1]
        : "";
    const spelt = isHtml ? actual.replace(/[&<]/g, (mark) => ENTITIES[mark]) : actual;
    const lines = spelt.split("\n").map((line) => prefix + line);
    parts.splice(first, last - first + 1, lines.join(parts[first - 1]) + (remark ?? "") + closing);
  }
  return parts.join("");
}
