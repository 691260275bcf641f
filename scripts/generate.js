// Turns the engine's data files into modules, which any bundler can split off and load on demand.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

function writeModule(name, type, value) {
  const declaration = `declare const data: ${type};\nexport default data;\n`;
  writeFileSync(`pkg/wasm/${name}.js`, `export default ${JSON.stringify(value)};\n`);
  writeFileSync(`pkg/wasm/${name}.d.ts`, declaration);
}

/** The name and text of each file with that ending, in order. */
function readFolder(folder, ending) {
  return readdirSync(`engine/playground/${folder}`)
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => ({
      name: name.slice(0, -ending.length),
      text: readFileSync(`engine/playground/${folder}/${name}`, "utf8"),
    }));
}

const catalogue = readFolder("catalogue/zh-CN", ".txt").map(({ text }) => text);
writeModule("catalogue-zh-CN", "string", catalogue.join(""));

const lessons = readFolder("lessons", ".json").map(({ text }) => JSON.parse(text));
writeModule("lessons-en", 'import("./types.js").LessonFile[]', lessons);

const translations = readFolder("lessons/zh-CN", ".json").map(({ name, text }) => [
  name.replace(/^\d+-/, ""),
  JSON.parse(text),
]);
writeModule(
  "lessons-zh-CN",
  'Record<string, import("./types.js").LessonText>',
  Object.fromEntries(translations),
);
