import { Translations } from "../../components/translations.js";
import en from "./en.js";

export type SceneText = typeof en;
export const texts = new Translations(en, () => import("./zh-CN.js"));
