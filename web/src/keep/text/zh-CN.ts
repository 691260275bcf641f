import { count } from "../../components/format.js";
import type en from "./en.js";

export default {
  buttons: { load: "载入真实的流", open: "打开", export: "导出", share: "分享" },
  dialogFailed: "无法加载此对话框。请检查网络连接，然后刷新页面。",
  saveFile: "保存为文件",
  linkOpened: "这是分享链接中的内容。你自己的内容仍然保存着。",
  backToWork: "回到我的内容",
  afterReset: "这是新的内容。之前的内容保存在“打开”中。",
  deletedElsewhere: "这里原有的内容已在另一个标签页中被删除。",
  unnamed: "没有键",
  copyOf: (name) => `${name}（副本）`,
  link: {
    damaged: "此链接已损坏，可能在复制时被截断。请对方重新发送链接，或改发文件。",
    newer: "此链接由更新版本的 pelscope 生成，请用最新版本打开。",
    tooLarge: "此链接解压后超过 16 MiB 的上限。请对方改发文件。",
    deleted: "此链接的内容已被删除。",
    failed: (cause) => `无法打开此链接。${cause}`,
  },
  saved: {
    damaged: "已保存的内容已损坏，无法打开。它未被改动。",
    newer: "已保存的内容来自更新版本的 pelscope。它未被改动。",
    deleted: "该内容已不再保存：它已被删除，或浏览器清除了存储。",
    tooLarge: "已保存的内容太大，无法打开。它未被改动。",
    failed: (cause) => `无法打开已保存的内容，它未被改动。${cause}`,
  },
  storage: {
    blocked: "浏览器禁止了此页面的存储，刷新后你的内容将丢失。",
    full: "浏览器的存储空间已满，最近的更改未能保存。可以在“打开”中删除较早的内容。",
    again: "已恢复自动保存。",
  },
  trap: {
    restored: "引擎因内部故障停止，现已重新启动。历史已恢复到出错的那一步之前。",
    atOpening:
      "引擎在打开该内容时因内部故障停止，因此改为显示示例。可以在“打开”中下载已保存的内容。",
    stopped: "引擎因内部故障已停止。请刷新页面以重新启动。",
  },
  file: {
    drop: "放下脚本、粘贴内容或保存的历史即可打开",
    opened: (name, steps) => `已打开 ${name}：共 ${count(steps)} 步。`,
    failed: (name, cause) => `未能打开 ${name}。${cause}`,
    line: (line, cause) => `第 ${line} 行：${cause}`,
    empty: "文件中没有命令。",
    notText: "它不是 UTF-8 文本。",
    tooLarge: (mib) => `文件大小的上限是 ${mib} MiB。`,
  },
} satisfies typeof en;
