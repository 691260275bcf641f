import type en from "./en.js";

export default {
  script: "脚本",
  step: "下一步",
  runAll: "全部运行",
  back: "后退一步",
  toStart: "回到开头",
  runToLine: (line: number) => `运行到第 ${line} 行`,
  progress: (done: number, total: number) => `${done} / ${total}`,
  copy: "复制",
  copyCommands: "复制命令，不含提示符和回复",
  copied: "已复制",
  edit: "编辑",
  cancel: "取消",
  apply: "运行脚本",
  reset: "重置",
  open: "在演练场中打开",
  closeComparison: "关闭对比",
  atLine: (line: number, text: string) => `第 ${line} 行：${text}`,
  howRead: "脚本是如何解读的",
  setupFailed: (text: string) => `隐藏的准备步骤出错：${text}`,
  unknownOption: (name: string) => `没有名为“${name}”的选项。`,
  badValue: (name: string, value: string, choices: string) =>
    `${name} 不能是“${value}”。可用的值：${choices}。`,
  nothingToCompare: "最后一条命令没有可对比的模式。",
  trapped: "引擎已停止。点击“重置”可重新启动。",
} satisfies typeof en;
