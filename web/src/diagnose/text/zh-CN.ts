import { count } from "../../components/format.js";
import type { Text } from "./index.js";

export default {
  findings: "诊断结果",
  problems: (n) => (n ? `发现 ${count(n)} 个问题` : "没有发现问题"),
  more: (n) => `显示另外 ${count(n)} 个`,
  unknown: "未知的部分：",
  atLeast: "至少",
  uncounted: "数量未知",
  harms: { lost: "已丢失", looping: "反复重试", stuck: "卡住", growing: "持续增长" },
  advice: "怎么办",
  now: "现在：",
  prevention: "如何预防：",
  show: "查看",
  rehearse: "演练修复",
  repair: "你的修复",
  noRepair: "演练一个修复，或输入命令。带来改变的命令会汇集在这里。",
  commands: (n) => `${count(n)} 条命令`,
  safe: "没有丢失",
  loses: "会丢失工作",
  download: "下载",
  copy: "复制",
  howToRun: "pelscope 不会发送这些命令。请用 redis-cli 运行。",
  copied: "已复制。请把命令粘贴到 redis-cli 中。",
  notCopied: "浏览器不允许复制。请使用下载。",
} satisfies Text;
