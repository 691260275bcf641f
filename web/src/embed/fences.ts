import { readBlock } from "pelscope/example/block";
import { gather, isKnown, readFence } from "pelscope/example/options";
import type { PelScope } from "./element.js";

/** Sets the known attributes and `id`. */
export function setAttributes(element: Element, values: Map<string, string>): void {
  for (const [name, value] of values) if (isKnown(name)) element.setAttribute(name, value);
}

/**
 * Wraps the code blocks of some languages, now and as a single-page site adds them. Only the `pre`
 * moves: a framework that owns the markup around it must find that as it left it.
 */
export function wrapFences(languages: string[], defaults: URLSearchParams): void {
  // Sphinx says `highlight-`, and the others `language-`.
  const selector = languages
    .flatMap((language) => [
      `.language-${CSS.escape(language)}`,
      `.highlight-${CSS.escape(language)}`,
    ])
    .map((name) => `pre ${name}, pre${name}, ${name} pre`)
    .join();
  const wrapAll = (): void => {
    for (const found of document.querySelectorAll(selector)) {
      const pre = found.closest("pre");
      if (pre && !pre.closest("pel-scope, .linenos")) wrap(pre, gather(defaults));
    }
  };
  new MutationObserver(wrapAll).observe(document, { childList: true, subtree: true });
  wrapAll();
}

function wrap(pre: Element, defaults: Map<string, string>): void {
  const element = document.createElement("pel-scope") as PelScope;
  const { attributes, script, linesAbove } = readFence(readBlock(pre));
  if (attributes.has("continues")) defaults.delete("server");
  setAttributes(element, new Map([...defaults, ...attributes]));
  element.unknownOptions = [...attributes.keys()].filter((name) => !isKnown(name));
  if (linesAbove) element.script = script;
  element.toggleAttribute("boxed", pre.matches("[class*=language-] > *"));
  pre.replaceWith(element);
  element.append(pre);
}
