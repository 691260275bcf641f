import { createPlayground, type Playground } from "pelscope";
import type { SavedComparison } from "pelscope/work";
import { DEFAULT_CLIENT } from "../components/session.js";
import type { Attribute } from "./options.js";

export interface Embedded {
  /** What `save()` returned. */
  history: string;
  /** The embed ends here. The default is the end of the history. */
  position?: number;
  /** With this, the embed shows the comparison instead. */
  comparison?: SavedComparison;
}

type Attributes = Partial<Record<Attribute, string>>;

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", '"': "&quot;" };
const inText = (text: string): string => text.replace(/[&<]/g, (mark) => ENTITIES[mark]);
const inAttribute = (text: string): string => text.replace(/[&<"]/g, (mark) => ENTITIES[mark]);

/** Both ways to embed a state, as HTML that loads from `site`, which is the page's own folder. */
export async function snippets(
  { history, position, comparison }: Embedded,
  site: URL = new URL(".", location.href),
): Promise<{ element: string; iframe: string }> {
  const whole = await createPlayground({ history: comparison?.base ?? history });
  try {
    whole.seek(comparison ? whole.length : (position ?? whole.length));
    const { script, now } = await scriptOf(whole);
    const attributes: Attributes = comparison
      ? { compare: variantsOf(comparison) }
      : { autorun: "" };
    if (now !== undefined) attributes.now = String(now);
    const written = Object.entries(attributes).map(([name, value]) =>
      value ? ` ${name}="${inAttribute(value)}"` : ` ${name}`,
    );
    const frame = new URL(`embed.html#${new URLSearchParams({ ...attributes, script })}`, site);
    return {
      element:
        `<script type="module" src="${inAttribute(new URL("pelscope.js", site).href)}"></script>\n` +
        `<pel-scope${written.join("")}><pre>\n${inText(script)}\n</pre></pel-scope>`,
      iframe: `<iframe src="${inAttribute(frame.href)}" title="pelscope" loading="lazy" width="100%" height="720" frameborder="0"></iframe>`,
    };
  } finally {
    whole.free();
  }
}

/** The steps so far as a writer would type them, unless only the stored form replays exactly. */
async function scriptOf(playground: Playground): Promise<{ script: string; now?: number }> {
  let current = DEFAULT_CLIENT;
  const lines = playground.view.log(0, playground.position).flatMap(({ client, line }) => {
    if (!client || client === current || line.startsWith(":")) return [line];
    current = client;
    return [`:client ${JSON.stringify(client)}`, line];
  });
  const script = lines.join("\n");
  const { start } = playground.view.overview();
  const past = playground.fork();
  const [replay, usual] = await Promise.all([createPlayground({ now: start }), createPlayground()]);
  try {
    replay.runScript(script);
    const stored = past.save();
    return {
      script: replay.save() === stored ? script : stored.trimEnd(),
      now: start === usual.now ? undefined : start,
    };
  } finally {
    for (const used of [past, replay, usual]) used.free();
  }
}

function variantsOf({ client, variants, later }: SavedComparison): string {
  const before = client === DEFAULT_CLIENT ? [] : [`:client ${JSON.stringify(client)}`];
  const after = later.map((input) => (typeof input === "number" ? `:advance ${input}ms` : input));
  const scripts = variants.map(({ script }) =>
    [...before, script, ...after]
      .join("\n")
      .trim()
      .replace(/\n\s*\n/g, "\n"),
  );
  return scripts.join(scripts.some((script) => script.includes("\n")) ? "\n\n" : "\n");
}
