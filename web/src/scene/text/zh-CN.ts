import type en from "./en.js";

export default {
  scene: (key) => `${key} 的场景`,
  stream: "流",
  emptyStream: "还没有条目",
  readToHere: "已读到这里",
  earlier: (n) => `之前 ${n} 个`,
  later: (n) => `之后 ${n} 个`,
  dangling: (n) => `${n} 个悬空`,
  unread: (n) => `${n} 个未读`,
  piles: { held: "正在处理", released: "已交还", finished: "已完成", lost: "已丢失" },
  finishedOrNoAck: "已完成或未跟踪",
  nobody: "还没有消费者",
  moreConsumers: (n, held) => `另有 ${n} 个，持有 ${held} 个条目`,
  moreGroups: (n) => `另有 ${n} 个组未画出`,
  noData: "无数据",
  idle: (time) => `空闲 ${time}`,
  deliveries: (times) => `投递次数：${times}`,
  legend: "投递次数",
  spared: "仍然需要",
  kept: "保留",
  table: "以表格查看流",
  intro:
    "这是在你的浏览器中运行的 Redis 流。每个组都会收到每个条目。条目被读取后一直待处理，直到该组完成它。",
  timePasses: "时间流逝。Redis 不会自行交还条目：待处理条目只是空闲得更久。",
} satisfies typeof en;
