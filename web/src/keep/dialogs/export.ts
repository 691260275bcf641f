import { html, type TemplateResult } from "lit";
import { exportShell } from "pelscope/rebuild";
import { download, saveHistory } from "../files.js";
import { Dialog } from "./dialog.js";

/** The history as a script, or the state as a shell script for a real server. */
export class ExportDialog extends Dialog {
  protected readonly name = "export";

  protected body(): TemplateResult {
    const text = this.text.export;
    const { playground } = this.keeper.page.session;
    const saveShell = async () => {
      const soFar = playground.saveHeader() + playground.saveSteps(0, playground.position);
      download("rebuild.sh", [await exportShell(soFar)]);
    };
    return html`
      <section>
        <h3>${text.script}</h3>
        <p class="muted">${text.scriptAbout(playground.length)}</p>
        <div><button @click=${() => saveHistory([playground.save()])}>${text.saveScript}</button></div>
      </section>
      <section>
        <h3>${text.shell}</h3>
        <p class="muted">${text.shellAbout(playground.position)}</p>
        <pre>sh rebuild.sh -h localhost -p 6379</pre>
        <p class="muted">${text.shellSafety}</p>
        <div><button @click=${() => this.attempt(saveShell)}>${text.saveShell}</button></div>
      </section>
      ${this.problemView()}`;
  }
}
