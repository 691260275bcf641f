// pelscope.js: the one script that a host page names. The rest loads when an embed nears the screen.
import { definePelScope } from "./element.js";
import { wrapFences } from "./fences.js";

// Server-side rendering has no elements to define.
if (globalThis.customElements) {
  const script = new URL(import.meta.url);
  definePelScope(script);
  const fences = script.searchParams.get("fences");
  if (fences !== null) wrapFences((fences || "redis").split(","), script.searchParams);
}
