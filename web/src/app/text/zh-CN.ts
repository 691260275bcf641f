import type en from "./en.js";

export default {
  title: "pelscope：Redis 流演练场",
  sections: "栏目",
  tabs: { playground: "演练场", compare: "对比", lessons: "课程", simulate: "模拟" },
  otherLanguage: "English",
  switchTheme: "切换浅色与深色",
  dismiss: "关闭提示",
  loading: "加载中…",
  engineFailed: "无法加载 WebAssembly 引擎",
  engineHelp:
    "pelscope 在这个标签页里运行 Redis 流，需要它的 .wasm 文件。请检查网络连接，并确认浏览器和网站允许 WebAssembly。",
  partFailed: "页面的这一部分无法加载，请检查网络连接。",
  reload: "重新加载",
  simulation: "模拟",
  server: {
    label: "服务器",
    same: (server) => `已在 ${server} 上重放。每一步的回复都和之前相同。`,
    differs: (server, step) =>
      `已在 ${server} 上重放。这里显示的第 ${step} 步是第一个回复不同的步骤。`,
    compare: "对比这两个服务器",
  },
  compare: {
    choose: "对比项",
    nack: {
      title: "XNACK 的模式",
      about: "alice 无法完成订单 1-0，把它交还。这应该算作一次尝试吗？",
      next: ["bob 认领它", "列出待处理条目"],
    },
    ackdel: {
      title: "XACKDEL 的模式",
      about: "billing 已处理完订单 1-0，想删除它。shipping 还在处理。",
      next: ["bob 重读自己的条目", "shipping 也处理完它"],
    },
    noack: {
      title: "NOACK 还是 XACK",
      about: "alice 读取了订单 1-0。如果她没做完就崩溃了，会怎样？",
      next: ["她崩溃了，由 bob 接手", "她处理完它"],
    },
    claim: {
      title: "认领的几种方式",
      about: "alice 一分钟前带着 1-0 和 2-0 崩溃了，3-0 是新条目。由 bob 接手。",
      next: ["列出待处理条目"],
    },
    servers: {
      title: "服务器",
      about: "在多个服务器上运行演练场的步骤。升级之后会有什么变化？",
    },
    own: {
      title: "自定义",
      about: "从演练场的状态出发，对比任意变体。",
    },
    restart: "重新开始",
    onDefault: "此示例在 Redis 8.8 上运行。",
    examples: "例如：",
    refork: "从演练场的当前状态重新开始",
    next: "接着在每一列中：",
  },
} satisfies typeof en;
