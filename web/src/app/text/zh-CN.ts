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
  tour: {
    title: "Redis 流，就在这个标签页里运行",
    target: (id, owner, group) =>
      `${group} 组的 ${owner === null ? `${id} 正等待认领` : `${owner} 已读取 ${id}，但还没处理完`}。接下来呢？`,
    noTarget: "选一种模式，会先向 alice 投递 orders 的一个条目。",
    release: "交还",
    finish: "确认并删除",
    modes: {
      SILENT: "不计入次数",
      FAIL: "计入次数",
      FATAL: "标为毒消息",
      KEEPREF: "其他组悬空",
      DELREF: "其他组丢弃",
      ACKED: "都确认才删",
    },
    compare: (command) => `并排对比 ${command} 的各种模式`,
  },
  compare: {
    choose: "对比项",
    nack: {
      title: "XNACK：交还工作的三种方式",
      about: "alice 读取了 1-0，又把它交还。留意它的投递次数。",
      next: ["bob 认领它", "列出待处理条目"],
    },
    ackdel: {
      title: "XACKDEL：删除的三种方式",
      about: "billing 已处理完 1-0，而 shipping 还在处理。",
      next: ["bob 重读自己的条目", "shipping 也处理完它"],
    },
    own: {
      title: "自定义",
      about: "从演练场的状态出发，对比任意变体。",
    },
    examples: "例如：",
    refork: "从演练场的当前状态重新开始",
    next: "接着在每一列中：",
  },
} satisfies typeof en;
