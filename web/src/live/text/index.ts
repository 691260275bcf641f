import { Translations } from "../../components/translations.js";
import en from "./en.js";

export type Text = typeof en;
export const texts = new Translations(en, () => import("./zh-CN.js"));
