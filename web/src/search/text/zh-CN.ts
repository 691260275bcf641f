import type en from "./en.js";

export default {
  filter: "筛选",
  filterOf: (group) => `筛选 ${group} 的条目`,
  owner: "所有者包含",
  minIdle: "最短空闲（秒）",
  minDeliveries: "最少投递次数",
  any: "任意",
  from: "起始 ID",
  to: "结束 ID",
  matches: (n) => `${n} 个条目符合`,
  actOnAll: "操作全部",
  actOnMatches: (n) => `操作全部 ${n} 个`,
} satisfies typeof en;
