import type en from "./en.js";

export default {
  variant: (n) => `变体 ${n}`,
  edit: (label) => `编辑 ${label}`,
  remove: (label) => `移除 ${label}`,
  add: "添加变体",
  addFirst: "输入一条命令。如果它有多种模式，每种模式各占一列。",
  addMore: "添加变体：输入后按回车",
  bringBack: (label) => `恢复 ${label}`,
  useWhen: "适用于：",
  keep: "保留",
  keepTitle: "在演练场中从这一列继续",
  all: "全部",
  undo: "撤销",
  legend: "与其他列不同",
  earlier: (n) => `之前还有 ${n} 步`,
} satisfies typeof en;
