// embed.html: one element, with its script and attributes taken from the address's fragment.

import { definePelScope } from "./element.js";
import { setAttributes } from "./options.js";

function show(): void {
  const given = new URLSearchParams(location.hash.slice(1));
  // Whoever writes an address must not choose where this site's own link leads.
  given.delete("playground");
  document.documentElement.lang = given.get("lang") ?? navigator.language;
  const element = document.createElement("pel-scope");
  element.setAttribute("theme", "auto");
  setAttributes(element, given);
  element.appendChild(document.createElement("pre")).textContent = given.get("script");
  document.querySelector("main")?.replaceChildren(element);
}

definePelScope(new URL(location.href));
addEventListener("hashchange", show);
show();
