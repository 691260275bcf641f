import { html, nothing, type TemplateResult } from "lit";
import { Playground } from "pelscope/playground";
import { download, saveHistory } from "../files.js";
import { Dialog } from "./dialog.js";

/** The history as a script, or the state as a shell script for a real server. */
export class ExportDialog extends Dialog {
  protected readonly name = "export";

  protected body(): TemplateResult {
    const text = this.text.export;
    const { playground } = this.keeper.page.session;
    const engine = Playground.engineOf(playground);
    const server = new Map(engine.servers()).get(playground.server) ?? "";
    const saveShell = async () => download("rebuild.sh", [engine.exportShell()]);
    return html`
      <section>
        <h3>${text.script}</h3>
        <p class="muted">${text.scriptAbout(playground.length)}</p>
        <div><button @click=${() => saveHistory([playground.save()])}>${text.saveScript}</button></div>
      </section>
      <section>
        <h3>${text.shell(server)}</h3>
        <p class="muted">${text.shellAbout(playground.position)}</p>
        <pre>sh rebuild.sh -h localhost -p 6379</pre>
        <p class="muted">${text.shellSafety}</p>
        ${engine.isLoaded ? html`<p class="note">${text.notRepair}</p>` : nothing}
        <div><button @click=${() => this.attempt(saveShell)}>${text.saveShell}</button></div>
      </section>
      ${this.problemView()}`;
  }
}
