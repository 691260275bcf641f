import { fileURLToPath } from "node:url";
import { build, defineConfig } from "vite";
import { plainImports, smallEngine, unindentTemplates } from "./vite-plugins.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

// The first versions with both light-dark(), which the themes rest on, and popovers.
const target = ["chrome123", "firefox125", "safari17.5"];

const alias = [
  { find: /^pelscope$/, replacement: path("../pkg/src/index.ts") },
  { find: /^pelscope\/(.+)$/, replacement: path("../pkg/src/$1.ts") },
];

/** What pelscope.js imports once an embed nears the screen. */
const LAZY = {
  element: path("src/embed/embed.ts"),
  lesson: path("src/embed/lesson.ts"),
  engine: path("../pkg/src/load.ts"),
};

/** Builds pelscope.js apart, so that it shares no chunk and is all that a host loads at first. */
const loaderScript = {
  name: "pelscope-loader",
  async generateBundle(_, bundle) {
    const toChunk = {
      name: "pelscope-lazy-chunks",
      async resolveDynamicImport(source, importer) {
        const { id } = await this.resolve(source, importer);
        const chunk = Object.values(bundle).find((c) => c.isEntry && c.facadeModuleId === id);
        if (!chunk) this.error(`Add ${id} to LAZY.`);
        return { id: `./${chunk.fileName}`, external: true };
      },
    };
    const [{ output }] = await build({
      configFile: false,
      logLevel: "warn",
      plugins: [toChunk],
      resolve: { alias },
      build: {
        target,
        write: false,
        lib: { entry: path("src/embed/loader.ts"), formats: ["es"] },
        rolldownOptions: { makeAbsoluteExternalsRelative: false, output: { minify: true } },
      },
    });
    this.emitFile({ type: "asset", fileName: "pelscope.js", source: output[0].code });
  },
};

export default defineConfig({
  base: "./",
  plugins: [loaderScript, smallEngine, plainImports, unindentTemplates],
  resolve: { alias },
  worker: { format: "es" },
  build: {
    target,
    // A strict Content-Security-Policy refuses data: URLs.
    assetsInlineLimit: 0,
    modulePreload: {
      polyfill: false,
      resolveDependencies: (_, deps, { hostType }) => (hostType === "html" ? deps : []),
    },
    reportCompressedSize: false,
    rolldownOptions: {
      input: {
        index: path("index.html"),
        embed: path("embed.html"),
        live: path("live.html"),
        ...LAZY,
      },
      preserveEntrySignatures: "allow-extension",
      output: {
        // Each takes what it imports along. An embed asks for the two at once and needs no third;
        // the first is small, so that the wasm is soon on its way.
        // A top-level await anywhere in the site would split each of them in two.
        codeSplitting: {
          groups: [
            { name: "engine", test: (id) => id === LAZY.engine, priority: 1 },
            { name: "element", test: (id) => id === LAZY.element },
          ],
        },
      },
    },
  },
});
