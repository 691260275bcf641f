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

/** A lesson's text, with the sentences of the traps that every lesson has. */
function withCommonTraps(text, lang) {
  const common = JSON.parse(readFileSync(`engine/playground/lessons/common/${lang}.json`, "utf8"));
  return { ...text, traps: { ...common, ...text.traps } };
}

const lessons = readFolder("lessons", ".json")
  .map(({ text }) => JSON.parse(text))
  .map((lesson) => ({ ...lesson, text: withCommonTraps(lesson.text, "en") }));
writeModule("lessons-en", 'import("./types.js").LessonFile[]', lessons);

const translations = readFolder("lessons/zh-CN", ".json").map(({ name, text }) => [
  name.replace(/^\d+-/, ""),
  withCommonTraps(JSON.parse(text), "zh-CN"),
]);
writeModule(
  "lessons-zh-CN",
  'Record<string, import("./types.js").LessonText>',
  Object.fromEntries(translations),
);
