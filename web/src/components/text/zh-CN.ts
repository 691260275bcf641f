import type en from "./en.js";

export default {
  command: "命令",
} satisfies typeof en;
