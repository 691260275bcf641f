// embed.html: one element, with its script and attributes taken from the address's fragment.
import { gather } from "pelscope/example/options";
import { definePelScope } from "./element.js";
import { setAttributes } from "./fences.js";

function show(): void {
  const given = new URLSearchParams(location.hash.slice(1));
  // Whoever writes an address must not choose where this site's own link leads.
  given.delete("playground");
  document.documentElement.lang = given.get("lang") ?? navigator.language;
  const element = document.createElement("pel-scope");
  element.setAttribute("theme", "auto");
  setAttributes(element, gather(given));
  element.appendChild(document.createElement("pre")).textContent = given.get("script");
  document.querySelector("main")?.replaceChildren(element);
}

/** A page on this origin is changed directly. On another, pelscope.js hears the message. */
function reportHeight(): void {
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  frameElement?.setAttribute("height", String(height));
  parent.postMessage({ pelscopeHeight: height }, "*");
}

definePelScope(new URL(location.href));
addEventListener("hashchange", show);
show();
new ResizeObserver(reportHeight).observe(document.body);
