import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

const input = {
  index: path("index.html"),
  embed: path("embed.html"),
  pelscope: path("src/embed/loader.ts"),
};

export default defineConfig({
  base: "./",
  resolve: {
    alias: [
      { find: /^pelscope$/, replacement: path("../pkg/src/index.ts") },
      { find: /^pelscope\/(.+)$/, replacement: path("../pkg/src/$1.ts") },
    ],
  },
  worker: { format: "es" },
  build: {
    // The first versions with light-dark(), which the themes rest on.
    target: ["chrome123", "firefox120", "safari17.5"],
    // A strict Content-Security-Policy refuses data: URLs.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: {
      input: Object.fromEntries(Object.entries(input).filter(([, file]) => existsSync(file))),
      output: {
        entryFileNames: ({ name }) =>
          name === "pelscope" ? "[name].js" : "assets/[name]-[hash].js",
      },
    },
  },
});
