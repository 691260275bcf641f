import type en from "./en.js";

const PRONOUNS = new Map<string | null, string>([
  ["alice", "她"],
  ["carol", "她"],
  ["bob", "他"],
]);
const they = (worker: string | null) => PRONOUNS.get(worker) ?? "消费者";

export default {
  works: (worker, id, group) => `${worker} 正在为 ${group} 处理 ${id}`,
  silent: (worker, id, time) => `${worker} 已持有 ${id} 达 ${time}`,
  waits: (id, group) => `${id} 正在 ${group} 中等待认领`,
  dangles: (id, group) => `${id} 在 ${group} 中待处理，但已没有数据`,
  noWork: "alice 手上没有可处理的条目",
  next: "接下来会怎样？",
  tryExample: "试试示例：alice 处理订单",
  chapters: { next: "处理", release: "交还", delete: "删除", meanwhile: "与此同时" },
  readsAndFinishes: "她读取一个并完成",
  readsAndHandsBack: "她读取一个并交还",
  readsAndDeletes: "她读取一个，完成并删除",
  finishes: (worker) => `${they(worker)}完成了`,
  crashes: (worker) => `${they(worker)}崩溃了`,
  takesOver: (worker) => `${worker} 尝试接手`,
  anotherClaims: "另一个消费者认领它",
  handsBack: (worker) => `${they(worker)}把它交还`,
  SILENT: (worker) => `${they(worker)}即将停机`,
  FAIL: () => "失败了，再试一次",
  FATAL: () => "它永远无法处理",
  deletes: (worker) => `${they(worker)}完成并删除它`,
  ACKED: (other) => `等${other ? ` ${other} ` : "所有组"}也完成，暂不删除`,
  KEEPREF: (other) => `立即删，${other ? `${other} ` : "其他组"}丢失数据`,
  DELREF: (other) => `立即删，${other ? `${other} ` : "其他组"}丢失工作`,
  deletesOnly: "有人删除它",
  XDEL: "立即删，持有它的组丢失数据",
  arrives: "来了新订单",
  reads: (worker) => `${worker} 读取下一个`,
  groupFinishes: (group, id) => `${group} 完成 ${id}`,
  compare: (command) => `并排对比 ${command} 的各种模式`,
} satisfies typeof en;
