import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";
import { button, choice, expectText, openExample, pel, transcript } from "./page-support.js";
import { goToTab, open } from "./support.js";

const SOURCE = fileURLToPath(new URL("../../web/src/", import.meta.url));
const CHINESE = /[\p{Script=Han}，。：；（）、]/u;
/** The link to the other language is in that language; the others are "2 / 3" and a Redis reply. */
const UNTRANSLATED = [".otherLanguage", ".progress", ".load.example"];

function leaves(value, path = "") {
  if (typeof value !== "object") return [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => leaves(inner, `${path}.${key}`));
}

const features = readdirSync(SOURCE, { recursive: true }).filter((f) => f.endsWith("text/en.ts"));

test("the features' text is found", () => assert.ok(features.includes("app/text/en.ts")));

for (const file of features) {
  test(`${file} is translated in full`, async () => {
    const read = async (name) =>
      new Map(leaves((await runnerImport(SOURCE + name)).module.default));
    const english = await read(file);
    const chinese = await read(file.replace("en.ts", "zh-CN.ts"));
    assert.deepEqual([...chinese.keys()].sort(), [...english.keys()].sort());
    const hasWords = (text) => typeof text === "function" || /[a-z]/.test(text);
    const left = [...english.keys()].filter(
      (path) =>
        hasWords(english.get(path)) &&
        !CHINESE.test(chinese.get(path)) &&
        !UNTRANSLATED.includes(path),
    );
    assert.deepEqual(left, []);
  });
}

test("a Chinese browser gets Chinese, with Redis's replies as they are", async (t) => {
  const page = await open(t, "", { locale: "zh-CN" });
  await page.getByRole("table", { name: "待处理条目: billing" }).waitFor();
  await choice(page, "FAIL").click();
  await expectText(transcript(page), /\(integer\) 1\s+.*释放/);
  assert.equal(await page.locator("html").getAttribute("lang"), "zh-CN");
  await button(page, "English").click();
  await expectText(transcript(page), /\(integer\) 1\s+.*release/);
  await page.reload();
  await pel(page, "billing").waitFor();
});

test("Chinese is downloaded only when it is chosen", async (t) => {
  const asked = [];
  const page = await openExample(t, {
    before: (page) => page.on("request", (r) => asked.push(r.url())),
  });
  const chinese = () => asked.filter((url) => url.includes("zh-CN"));
  await goToTab(page, "Compare");
  await button(page, "bob claims it").waitFor();
  assert.deepEqual(chinese(), []);
  await button(page, "中文").click();
  await button(page, "bob 认领它").waitFor();
  await expectText(page.locator("pel-comparison .note"), /释放/);
  assert.notDeepEqual(chinese(), []);
});
