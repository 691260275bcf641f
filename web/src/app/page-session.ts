import type { ServerName } from "pelscope";
import { Session } from "../components/session.js";
import type { Keeper } from "../keep/keeper.js";

/** The page's own session, in which Reset starts another piece of work. */
export class PageSession extends Session {
  keeper: Keeper | undefined;

  override get canUndo(): boolean {
    return super.canUndo || this.keeper?.beforeReset !== undefined;
  }

  override undo(): void {
    const before = this.keeper?.beforeReset;
    if (before && !super.canUndo) void this.keeper?.goTo(before);
    else super.undo();
  }

  override reset(): void {
    void this.keeper?.reset();
  }

  /** Replays the history on another server, and goes to the first step that answers differently. */
  changeServer(server: ServerName): { difference: number | undefined } | undefined {
    this.pause();
    return this.attempt(() => {
      const difference = this.playground.changeServer(server);
      if (difference !== undefined) this.playground.seek(difference + 1);
      this.replace(this.playground);
      return { difference };
    });
  }
}
