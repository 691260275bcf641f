import { loadCore } from "../../../pkg/src/load.js";
import "./app.js";
import { applyStoredTheme } from "./preferences.js";

applyStoredTheme();
// The engine compiles while saved work is looked for. Whoever needs it next reports a failure.
loadCore().catch(() => {});
