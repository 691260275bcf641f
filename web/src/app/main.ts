import { useEngine } from "../../../pkg/src/create.js";
import { loadTools } from "../../../pkg/src/load-tools.js";
import "./app.js";
import { applyStoredTheme } from "./preferences.js";

applyStoredTheme();
useEngine(loadTools);
// The engine compiles while saved work is looked for. Whoever needs it next reports a failure.
loadTools().catch(() => {});
