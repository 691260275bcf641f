import type { Engine } from "../../wasm/core/core.js";
import type { ServerName } from "../../wasm/types.js";
import { Playground, type RunOptions, type Steps } from "../playground.js";
import type { Step } from "../step.js";
import type { Word } from "../words.js";

/** Makes a change to the playground, and lets the connected clients see it. */
export type Share = <Result>(change: () => Result) => Result;

/** The playground of a server. A step that a test takes in it can wake a connected client. */
export class ServedPlayground extends Playground {
  readonly #share: Share;

  constructor(engine: Engine, share: Share) {
    super(engine);
    this.#share = share;
  }

  override run(command: string | readonly Word[], options?: RunOptions): Step {
    return this.#share(() => super.run(command, options));
  }

  override runScript(text: string, options?: RunOptions): Steps {
    return this.#share(() => super.runScript(text, options));
  }

  override advance(ms: number): Step {
    return this.#share(() => super.advance(ms));
  }

  /** The server finds woken clients only in new steps, so this may not lengthen the last one. */
  override tick(ms: number): void {
    this.advance(ms);
  }

  override disconnect(client: string): Step {
    return this.#share(() => super.disconnect(client));
  }

  override reset(): void {
    this.#share(() => super.reset());
  }

  override changeServer(server: ServerName): number | undefined {
    return this.#share(() => super.changeServer(server));
  }
}
