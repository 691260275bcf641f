import { createPlayground } from "pelscope";
import type { Attribute } from "pelscope/example/options";
import { Playground } from "pelscope/playground";
import type { SavedComparison } from "pelscope/work";
import { DEFAULT_CLIENT } from "../components/session.js";

export interface Snippets {
  /** A Markdown code block, for a site that loads `pelscope.js?fences=redis`. */
  fence: string;
  element: string;
  iframe: string;
}

type Attributes = Partial<Record<Attribute, string>>;

/** Until the iframe reports its own, or on a site where it cannot. */
const FRAME_HEIGHT = 560;

/** A site generator would read `{` as its own syntax, and a blank line as the end of the HTML. */
function escaped(text: string, marks: RegExp): string {
  const named: Record<string, string> = { "&": "&amp;", "<": "&lt;", '"': "&quot;" };
  return text.replace(marks, (mark) => named[mark] ?? `&#${mark.charCodeAt(0)};`);
}

function written(attributes: Attributes, marks: RegExp): string {
  return Object.entries(attributes)
    .map(([name, value]) => (value ? ` ${name}="${escaped(value, marks)}"` : ` ${name}`))
    .join("");
}

/**
 * The ways to embed the steps so far, or a comparison that starts after them. They load from
 * `site`, which is the page's own folder.
 */
export async function snippets(
  playground: Playground,
  comparison?: SavedComparison,
  site: URL = new URL(".", location.href),
): Promise<Snippets> {
  const script = Playground.engineOf(playground).exampleScript().trimEnd();
  const attributes: Attributes = comparison ? { compare: variantsOf(comparison) } : { autorun: "" };
  const [{ start }, usual] = [playground.view.overview(), await createPlayground()];
  if (start !== usual.now) attributes.now = String(start);
  if (playground.server !== usual.server) attributes.server = playground.server;
  usual.free();

  const address = (file: string) => escaped(new URL(file, site).href, /[&<"]/g);
  const frame = address(`embed.html#${new URLSearchParams({ ...attributes, script })}`);
  return {
    fence: `\`\`\`redis\n# pelscope:${written(attributes, /[&"\n]/g)}\n${script}\n\`\`\``,
    // Markdown leaves a div alone. Outside one, MkDocs breaks the element and VitePress the script.
    element: [
      `<div><script type="module" src="${address("pelscope.js")}"></script>`,
      `<pel-scope${written(attributes, /[&<"{\n]/g)}><pre>`,
      escaped(script, /[&<{]/g),
      "</pre></pel-scope></div>",
    ].join("\n"),
    iframe: `<iframe src="${frame}" title="pelscope" loading="lazy" width="100%" height="${FRAME_HEIGHT}" frameborder="0"></iframe>`,
  };
}

function variantsOf({ client, variants, later }: SavedComparison): string {
  const before = client === DEFAULT_CLIENT ? [] : [`:client ${JSON.stringify(client)}`];
  const after = later.map((input) => (typeof input === "number" ? `:advance ${input}ms` : input));
  const scripts = variants.map(({ script, server }) =>
    [server ? `:server ${server}` : "", ...before, script, ...after]
      .join("\n")
      .trim()
      .replace(/\n\s*\n/g, "\n"),
  );
  return scripts.join(scripts.some((script) => script.includes("\n")) ? "\n\n" : "\n");
}
