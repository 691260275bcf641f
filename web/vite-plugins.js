// Plugins that make what an embed downloads smaller.
import { Visitor } from "vite";

/**
 * Vite wraps each `import()` in a helper that adds `<link>` tags to the document, which is not an
 * embed's to change. Little is lost: styles are inside the modules, and chunks seldom import others.
 */
export const plainImports = {
  name: "pelscope-plain-imports",
  enforce: "pre",
  load: (id) =>
    id === "\0vite/preload-helper.js" ? "export const __vitePreload = (load) => load();" : null,
};

/** Drops the indentation inside Lit templates, which the minifier must take for text. */
export const unindentTemplates = {
  name: "pelscope-unindent-templates",
  transform(code, id) {
    if (!id.endsWith(".ts") || !/(html|svg)`/.test(code)) return null;
    const texts = [];
    const TaggedTemplateExpression = ({ tag, quasi }) => {
      if (tag.name === "html" || tag.name === "svg") texts.push(...quasi.quasis);
    };
    new Visitor({ TaggedTemplateExpression }).visit(this.parse(code));
    return texts
      .sort((a, b) => b.start - a.start)
      .reduce(
        (result, { start, end }) =>
          result.slice(0, start) +
          code.slice(start, end).replace(/\n\s+/g, "\n") +
          result.slice(end),
        code,
      );
  },
};

const BUILDS = { "pkg/src/load.ts": "embed", "pkg/src/load-tools.ts": "page" };

/** The site takes the engines that are built for size. An alias would miss the `new URL()`. */
export const smallEngine = {
  name: "pelscope-small-engine",
  enforce: "pre",
  transform(code, id) {
    const [, build] = Object.entries(BUILDS).find(([file]) => id.endsWith(file)) ?? [];
    return build ? code.replaceAll("/wasm/core/", `/wasm/${build}/`) : null;
  },
};
