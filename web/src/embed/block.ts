/** What highlighters and documentation tools add to a code block: copy buttons and line numbers. */
const FURNITURE =
  "button, script, style, .linenos, .lineno, .ln, .lnt, .line-number, .hljs-ln-numbers";

function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches(FURNITURE)) return "";
  const text = Array.from(node.childNodes, textOf).join("");
  // Some highlighters end a line with markup and no newline.
  return node.matches("br, div, tr, li, p") && !text.endsWith("\n") ? `${text}\n` : text;
}

/** The text of the code blocks in an element, highlighted or not, without their shared indent. */
export function readBlock(element: Element): string {
  const blocks = [...element.querySelectorAll("pre")].filter((pre) => !pre.closest(FURNITURE));
  const text = (blocks.length ? blocks : [element]).map(textOf).join("\n");
  const indent = (text.match(/^[ \t]*(?=\S)/gm) ?? []).reduce(
    (least, { length }) => Math.min(least, length),
    text.length,
  );
  return text
    .replace(/^[ \t]+/gm, (space) => space.slice(indent))
    .replace(/^\s*\n/, "")
    .trimEnd();
}
