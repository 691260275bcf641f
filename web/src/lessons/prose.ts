import { html } from "lit";

/** A lesson's sentence, with the parts between backticks as code. */
export function prose(sentence = ""): unknown {
  return sentence.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}
