/** What highlighters and documentation tools add to a code block: copy buttons and line numbers. */
const FURNITURE = /^(button|script|style) | (linenos?|lnt?|line-number|hljs-ln-numbers) /;
/** Some highlighters end a line with one of these, and no newline. */
const LINE_TAGS = /^(br|div|tr|li|p)$/;

/** What a browser's nodes and parse5's have in common, and what each has of its own. */
export interface BlockNode {
  nodeName: string;
  childNodes?: ArrayLike<BlockNode>;
  data?: string;
  value?: unknown;
  classList?: { value: string };
  attrs?: { name: string; value: string }[];
}

const tagOf = (node: BlockNode): string => node.nodeName.toLowerCase();

export function classesOf(node: BlockNode): string {
  return node.classList?.value ?? node.attrs?.find(({ name }) => name === "class")?.value ?? "";
}

function childrenOf(node: BlockNode): BlockNode[] {
  const isContent = (child: BlockNode) => !FURNITURE.test(`${tagOf(child)} ${classesOf(child)} `);
  return Array.from(node.childNodes ?? []).filter(isContent);
}

function textOf(node: BlockNode): string {
  if (node.nodeName === "#text") return node.data ?? String(node.value);
  const text = childrenOf(node).map(textOf).join("");
  return LINE_TAGS.test(tagOf(node)) && !text.endsWith("\n") ? `${text}\n` : text;
}

/** The `pre` elements in a node. */
export function blocksIn(node: BlockNode): BlockNode[] {
  return tagOf(node) === "pre" ? [node] : childrenOf(node).flatMap(blocksIn);
}

/** The text of the code blocks in an element, highlighted or not. */
export function blockText(element: BlockNode): string {
  const blocks = blocksIn(element);
  return (blocks.length ? blocks : [element]).map(textOf).join("\n");
}

/** The text without its shared indent, and without blank lines at its ends. */
export function dedent(text: string): string {
  const indent = (text.match(/^[ \t]*(?=\S)/gm) ?? []).reduce(
    (least, { length }) => Math.min(least, length),
    text.length,
  );
  return text
    .replace(/^[ \t]+/gm, (space) => space.slice(indent))
    .replace(/^\s*\n/, "")
    .trimEnd();
}

export function readBlock(element: BlockNode): string {
  return dedent(blockText(element));
}
