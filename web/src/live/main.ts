// live.html: the page of `pelscope listen`.
import { useEngine } from "../../../pkg/src/create.js";
import { loadTools } from "../../../pkg/src/load-tools.js";
import { applyStoredTheme } from "../app/preferences.js";
import "./live.js";

applyStoredTheme();
useEngine(loadTools);
