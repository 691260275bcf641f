import "./app.js";
import { applyStoredTheme } from "./preferences.js";

applyStoredTheme();
