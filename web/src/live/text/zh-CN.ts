import type { Text } from "./index.js";

export default {
  title: "pelscope：实时",
  live: "实时",
  notLive: "非实时",
  paused: "已暂停",
  pause: "暂停",
  follow: "实时跟随",
  empty: (url) => `还没有命令。请把你的工作进程连接到 ${url}。`,
  following: "你可以在这里暂停、回退或试运行命令，不会影响你的工作进程。",
  whilePaused: (steps) =>
    `你正在查看副本。服务器已到第 ${steps} 步。重新跟随会丢弃你在这里运行的命令。`,
  lost: "本页连不上“pelscope listen”。这里显示的是最后收到的步骤。",
  full: "历史已满，记录已停止。服务器仍在应答，但之后的命令不会显示在这里。",
  saveFile: "保存为文件",
  openInPlayground: "在演练场中打开",
  tooLong: "这段历史太长，放不进链接。请保存为文件，再在演练场中打开。",
} satisfies Text;
