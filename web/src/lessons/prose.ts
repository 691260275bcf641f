import { html } from "lit";

/** A lesson's sentence, with the parts between backticks as code. */
export function prose(sentence = ""): unknown {
  return sentence.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}

/** A script for a `.code` block, in which a line that wraps is indented. */
export function scriptLines(script: string): unknown {
  return script.split("\n").map((line) => html`<span>${line}</span>`);
}
