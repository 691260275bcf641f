// Jest loads only CommonJS unless it is set up for more, so `pelscope/server` comes in both forms.
import { build } from "vite";

await build({
  configFile: false,
  logLevel: "warn",
  build: {
    ssr: "pkg/dist/server.js",
    outDir: "pkg/dist",
    emptyOutDir: false,
    rolldownOptions: {
      output: {
        format: "cjs",
        entryFileNames: "server.cjs",
        codeSplitting: false,
        dynamicImportInCjs: false,
      },
    },
  },
});
