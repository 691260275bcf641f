import { readBlock } from "./block.js";
import type { PelScope } from "./element.js";
import { setAttributes } from "./options.js";

const OPTIONS_LINE = /^# *pelscope:(.*)\n?/m;
const OPTION = /([\w-]+)(?:=(?:"([^"]*)"|'([^']*)'|(\S+)))?/g;

/**
 * Wraps the code blocks of some languages, now and as a single-page site adds them. Only the `pre`
 * moves: a framework that owns the markup around it must find that as it left it.
 */
export function wrapFences(languages: string[], defaults: URLSearchParams): void {
  const selector = languages
    .map((language) => `.language-${CSS.escape(language)}`)
    .map((name) => `code${name}, ${name} code`)
    .join();
  const wrapAll = (): void => {
    for (const code of document.querySelectorAll(selector)) {
      const pre = code.closest("pre");
      if (pre && !pre.closest("pel-scope")) wrap(pre, defaults);
    }
  };
  new MutationObserver(wrapAll).observe(document, { childList: true, subtree: true });
  wrapAll();
}

/** A `# pelscope:` line holds the block's attributes, and the lines above it are set-up. */
function wrap(pre: Element, defaults: URLSearchParams): void {
  const element = document.createElement("pel-scope") as PelScope;
  const text = readBlock(pre);
  const found = OPTIONS_LINE.exec(text);
  setAttributes(element, defaults);
  if (found) {
    const options = [...found[1].matchAll(OPTION)];
    const pairs = options.map(([, name, ...value]): [string, string] => [name, value.join("")]);
    if (found.index) pairs.push(["setup", text.slice(0, found.index)]);
    setAttributes(element, pairs);
    element.script = text.slice(found.index + found[0].length);
  }
  element.toggleAttribute("boxed", pre.matches("[class*=language-] > *"));
  pre.replaceWith(element);
  element.append(pre);
}
