// The dialogs, which are downloaded when the first is asked for.
import { define } from "../../components/element.js";
import type { DialogName } from "../index.js";
import type { Keeper } from "../keeper.js";
import type { Dialog } from "./dialog.js";
import { ExportDialog } from "./export.js";
import { LoadDialog } from "./load.js";
import { OpenDialog } from "./open.js";
import { ShareDialog } from "./share.js";

const DIALOGS = { load: LoadDialog, open: OpenDialog, export: ExportDialog, share: ShareDialog };

for (const [name, dialog] of Object.entries(DIALOGS)) define(`pel-${name}-dialog`, dialog);

export function createDialog(
  name: DialogName,
  keeper: Keeper,
  goTo: (name: DialogName) => void,
): Dialog {
  return new DIALOGS[name](keeper, goTo);
}
