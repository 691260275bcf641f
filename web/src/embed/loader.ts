// pelscope.js: the one script that a host page names. The rest loads when an embed nears the screen.
import { definePelScope } from "./element.js";
import { wrapFences } from "./fences.js";

/** Gives an iframe of embed.html the height that it reports. */
function fitFrame({ source, data, origin }: MessageEvent, script: URL): void {
  if (origin !== script.origin || !Number.isInteger(data?.pelscopeHeight)) return;
  for (const frame of document.querySelectorAll("iframe")) {
    if (frame.contentWindow === source) frame.height = data.pelscopeHeight;
  }
}

// Server-side rendering has no elements to define.
if (globalThis.customElements) {
  const script = new URL(import.meta.url);
  definePelScope(script);
  addEventListener("message", (event) => fitFrame(event, script));
  const fences = script.searchParams.get("fences");
  if (fences !== null) wrapFences((fences || "redis").split(","), script.searchParams);
}
