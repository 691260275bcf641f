// Finds the examples in a Markdown or HTML file, with the lines that they stand on.
import MarkdownIt from "markdown-it";
import { type DefaultTreeAdapterTypes, parse } from "parse5";
import { type BlockNode, blocksIn, blockText, classesOf, dedent } from "../example/block.js";
import { readFence } from "../example/options.js";

type Node = DefaultTreeAdapterTypes.Node;
type Element = DefaultTreeAdapterTypes.Element;

/** A script, and the line of the file on which it starts. Lines are counted from 1. */
export interface Source {
  text: string;
  line: number;
  /** How the file spells it. `highlighted` has tags in it, so it cannot be rewritten. */
  form: "plain" | "html" | "highlighted";
}

export interface Example {
  id: string;
  /** The line of its tag, its `# pelscope:` line or its fence. */
  line: number;
  attributes: Map<string, string>;
  /** The line of each attribute that does not stand on `line`. */
  attributeLines: Map<string, number>;
  isElement: boolean;
  script: Source;
  setup: Source;
}

const markdown = new MarkdownIt({ html: true });
// Examples are blocks, so the text of paragraphs need not be parsed.
markdown.core.ruler.enableOnly(["normalize", "block"]);

const countLines = (text: string): number => text.split("\n").length - 1;

function source(raw: string, line: number, form: Source["form"]): Source {
  return { text: dedent(raw), line: line + countLines(/^\s*\n/.exec(raw)?.[0] ?? ""), form };
}

function fromFence(block: Source, fenceLine: number): Example {
  const { attributes, script, linesAbove } = readFence(block.text);
  return {
    id: attributes.get("id") ?? "",
    line: linesAbove ? block.line + linesAbove - 1 : fenceLine,
    attributes,
    attributeLines: new Map(),
    isElement: false,
    script: { ...block, text: script, line: block.line + linesAbove },
    setup: { ...block, text: attributes.get("setup") ?? "" },
  };
}

/** The text nodes and the tags in a node, in order. */
function descendants(node: Node): Node[] {
  return "childNodes" in node ? node.childNodes.flatMap((it) => [it, ...descendants(it)]) : [];
}

function sourceOf(element: Element): Source {
  const block = (blocksIn(element as BlockNode)[0] ?? element) as Element;
  const inside = descendants(block);
  const first = inside.find(({ nodeName }) => nodeName === "#text") ?? block;
  // A parser drops the line break that follows <pre>, so the text's end is the surer guide.
  const { endLine = 1, startLine = 1 } = first.sourceCodeLocation ?? {};
  const line = "value" in first ? endLine - countLines(first.value) : startLine;
  const isPlain = inside.every(({ nodeName }) => nodeName === "#text" || nodeName === "code");
  return source(blockText(element as BlockNode), line, isPlain ? "html" : "highlighted");
}

function fromElement(element: Element, fence?: Source): Example {
  const { startLine = 1, attrs = {} } = element.sourceCodeLocation ?? {};
  const attributes = new Map(element.attrs.map(({ name, value }) => [name, value]));
  const attributeLines = new Map(Object.entries(attrs).map(([name, at]) => [name, at.startLine]));
  const setupLine = attributeLines.get("setup") ?? startLine;
  return {
    id: attributes.get("id") ?? "",
    line: startLine,
    attributes,
    attributeLines,
    isElement: true,
    script: fence ?? sourceOf(element),
    setup: { text: attributes.get("setup") ?? "", line: setupLine, form: "html" },
  };
}

/** The `<pel-scope>` elements, and the `pre` elements that the loader would wrap. */
function elementsIn(node: Node, languages: string[], isMarked = false): Element[] {
  const isNamed = (it: Node) =>
    classesOf(it as BlockNode)
      .split(/\s+/)
      .some((name) =>
        languages.some((it) => name === `language-${it}` || name === `highlight-${it}`),
      );
  if (node.nodeName === "pel-scope") return [node as Element];
  if (node.nodeName === "pre") {
    return isMarked || isNamed(node) || descendants(node).some(isNamed) ? [node as Element] : [];
  }
  const children = "childNodes" in node ? node.childNodes : [];
  return children.flatMap((child) => elementsIn(child, languages, isMarked || isNamed(node)));
}

/** Takes the code out of Markdown, and leaves the HTML on its own lines. */
function splitMarkdown(text: string) {
  const lines = text.split("\n");
  const fences: { language: string; line: number; block: Source }[] = [];
  for (const { type, map, info, content } of markdown.parse(text, {})) {
    if (!map || (type !== "fence" && type !== "code_block")) continue;
    lines.fill("", ...map);
    const language = /^[\s{.]*([\w-]*)/.exec(info)?.[1] ?? "";
    if (type === "fence")
      fences.push({ language, line: map[0] + 1, block: source(content, map[0] + 2, "plain") });
  }
  return { fences, html: lines.join("\n").replace(/(`+)[^`\n]*<[^`\n]*\1/g, "") };
}

/** `text` has no byte order mark, and ends its lines with `\n`. */
export function findExamples(text: string, isMarkdown: boolean, languages: string[]): Example[] {
  const { html, fences } = isMarkdown ? splitMarkdown(text) : { html: text, fences: [] };
  const free = new Set(fences);
  const hasTags = /<(pel-scope|pre|!--)/i.test(html);
  const document = parse(hasTags ? html : "", { sourceCodeLocationInfo: true });
  const examples = elementsIn(document, languages).map((element) => {
    const { startLine = 1, endLine = 1 } = element.sourceCodeLocation ?? {};
    if (element.nodeName === "pre") return fromFence(sourceOf(element), startLine);
    // In Markdown an element may wrap a fence.
    const fence = fences.find(({ line }) => startLine < line && line < endLine);
    if (fence) free.delete(fence);
    return fromElement(element, fence?.block);
  });
  // A fence in a comment is not on the page.
  const comments = descendants(document).flatMap(({ nodeName, sourceCodeLocation: at }) =>
    nodeName === "#comment" && at ? [at] : [],
  );
  for (const { language, line, block } of free) {
    const isHidden = comments.some(({ startLine, endLine }) => startLine < line && line < endLine);
    if (languages.includes(language) && !isHidden) examples.push(fromFence(block, line));
  }
  return examples.sort((a, b) => a.line - b.line);
}
