// Turns the engine's data files into modules, which any bundler can split off and load on demand.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

const OUT = "pkg/wasm/data";

function writeModule(name, type, value) {
  mkdirSync(OUT, { recursive: true });
  writeFileSync(`${OUT}/${name}.js`, `export default ${JSON.stringify(value)};\n`);
  writeFileSync(`${OUT}/${name}.d.ts`, `declare const data: ${type};\nexport default data;\n`);
}

/** The text of each file in a folder, by name. */
function readFolder(folder) {
  const names = readdirSync(folder).sort();
  return Object.fromEntries(names.map((name) => [name, readFileSync(`${folder}/${name}`, "utf8")]));
}

const chinese = readFolder("engine/playground/catalogue/zh-CN");
writeModule("catalogue-zh-CN", "string", Object.values(chinese).join(""));
