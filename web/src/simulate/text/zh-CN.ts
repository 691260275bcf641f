import { count, duration, seconds } from "../format.js";
import type en from "./en.js";

export default {
  intro: "一条命令展示一条规则，一千条消息说明它为何重要",
  presetsLabel: "预设",
  presets: {
    poison: {
      name: "SILENT 与毒消息",
      title: "在 SILENT 下，毒消息会无限循环",
      point: ({ a, b, workload }) =>
        `SILENT 会把每次投递从计数中扣回，所以永远达不到重试上限：${count(workload.poison)} 条毒消息失败了 ${count(a.failedAttempts)} 次，占住了全部工作进程，还有 ${count(a.unread)} 条正常消息无人读取。改用 FAIL，它们总共失败 ${count(b.failedAttempts)} 次后就转入死信，其余 ${count(b.finished)} 条全部完成。`,
    },
    recovery: {
      name: "XNACK 还是等待",
      title: "XNACK 比等待空闲超时恢复得更快",
      point: ({ a, b }) =>
        `留在待处理列表中的消息必须等满认领阈值，平均用了 ${duration(a.recovery?.meanMs ?? 0)} 才恢复。被 XNACK 释放的消息可以立即认领，平均只用了 ${duration(b.recovery?.meanMs ?? 0)}。`,
    },
    noack: {
      name: "NOACK 遇上崩溃",
      title: "NOACK 会在崩溃时丢失工作",
      point: ({ a, b, workload }) =>
        `使用 NOACK 时，Redis 不记录工作进程手里有什么，所以 ${count(workload.crashes)} 次崩溃丢失了 ${count(a.lost)} 条消息。使用 XACK 时，同样的崩溃丢失了 ${count(b.lost)} 条：崩溃进程手里的消息仍是待处理条目，随后被认领。`,
    },
    delref: {
      name: "DELREF 还是 ACKED",
      title: "DELREF 会夺走慢组的消息，ACKED 不会",
      point: ({ a, b, workload }) =>
        `使用 DELREF 时，快的组一处理完就删除条目，所以 ${count(workload.messages)} 条消息中有 ${count(a.lost)} 条 analytics 从未收到，而它的积压看起来一切正常。ACKED 会把条目保留到所有组都处理完，analytics 完成了 ${count(b.finished)} 条。`,
    },
    threshold: {
      name: "认领过早",
      title: "认领阈值太短会导致重复处理",
      point: ({ a, b, policies: [short, long] }) =>
        `Redis 分不清工作进程是慢还是已经崩溃。空闲 ${duration(short?.claimAfterMs ?? 0)} 就认领，会抢走仍在处理的消息，结果 ${count(a.processedTwice)} 条被重复处理。空闲 ${duration(long?.claimAfterMs ?? 0)} 才认领，重复处理的是 ${count(b.processedTwice)} 条。`,
    },
  },
  own: {
    title: "自定义模拟",
    point: (messages) =>
      `每个策略面对同样的负载：${count(messages)} 条消息，以及同样的失败、崩溃和重启。`,
  },

  overTime: "随时间的变化",
  charts: {
    pending: { title: "待处理", meaning: "已投递，未确认" },
    lag: { title: "积压（lag）", meaning: "等待首次投递" },
    length: { title: "流长度", meaning: "保留的条目" },
    lost: { title: "丢失", meaning: "累计" },
    processedTwice: { title: "重复处理", meaning: "累计" },
    failedAttempts: { title: "失败的尝试", meaning: "累计" },
  },
  producerStopped: "生产者已停止",
  groupShown: "显示的消费者组",
  reportedLag: (lag) => `（XINFO：${lag === null ? "nil" : count(lag)}）`,
  momentIn: (chart) => `图表中的时刻：${chart}`,
  at: (time) => `时刻 ${time}`,
  pickHint: "点击图表选择时刻。",
  open: (letter) => `在演练场中打开 ${letter}`,

  totalsOf: (group) => `${group} 的汇总`,
  totals: {
    finished: { title: "已完成", meaning: "工作已生效" },
    deadLettered: { title: "转入死信", meaning: "达到重试上限后搁置" },
    lost: { title: "丢失", meaning: "未完成，且再也无法投递" },
    inProgress: { title: "仍在进行", meaning: "待处理，或在工作进程手里" },
    unread: { title: "仍未读取", meaning: "从未投递" },
    produced: { title: "全部消息", meaning: "以上五项之和" },
    processedTwice: { title: "重复处理", meaning: "完成了不止一次" },
    deadLetteredHealthy: { title: "误入死信", meaning: "并非毒消息" },
    failedAttempts: { title: "失败的尝试", meaning: "毒消息和暂时性失败" },
    recovery: { title: "恢复时间", meaning: "从首次失败或中断到完成的平均值" },
    ended: { title: "运行结束于", meaning: "模拟时间" },
  },
  longest: (time) => `最长 ${time}`,
  recovered: (recovered, setBack) => `${count(setBack)} 条中恢复 ${count(recovered)} 条`,
  endings: { atRest: "自然停止", timeUp: "时间用尽", stepLimit: "达到步数上限" },

  settings: "模拟设置",
  policies: "策略",
  policy: (letter) => `策略 ${letter}`,
  addPolicy: "添加策略",
  workload: "负载",
  group: (name) => `消费者组 ${name}`,
  addGroup: "添加消费者组",
  remove: (name) => `移除${name}`,
  fields: {
    onFailure: "失败时",
    onShutdown: "平滑重启时",
    claimAfterMs: "认领阈值（ms）",
    maxDeliveries: "重试上限（投递次数）",
    ack: "确认方式",
    messages: "消息数",
    perSecond: "每秒添加",
    seed: "随机种子",
    failurePercent: "暂时性失败（%）",
    poison: "毒消息数",
    drainMs: "收尾时间（ms）",
    crashes: "崩溃次数",
    restarts: "平滑重启次数",
    downtimeMs: "停机时长（ms）",
    workers: "工作进程数",
    processingMs: "处理耗时（ms）",
    batch: "每次读取条数",
  },
  doNothing: "不处理",
  never: "从不",
  noCap: "无上限",
  named: {
    onFailure: (action) => `失败时：${action}`,
    onShutdown: (action) => `重启时：${action}`,
    claimAfterMs: (ms) => (ms === null ? "从不认领" : `空闲 ${seconds(ms)} 后认领`),
    maxDeliveries: (cap) => (cap === null ? "无重试上限" : `上限 ${count(cap)} 次`),
  },

  run: "运行",
  runHint: "每次修改也会自动运行。",
  cancel: "取消",
  progress: "模拟进度",
  stale: "当前显示的是先前设置的结果。",
  outOfRange: (field, min, max) => `“${field}”必须是 ${count(min)} 到 ${count(max)} 之间的整数。`,
  tooLarge: (size, max) => `消息数 × 消费者组数 × 策略数为 ${count(size)}，上限是 ${count(max)}。`,
  historyTooLong: (steps, megabytes) =>
    `演练场最多容纳 ${count(steps)} 步或 ${megabytes} MB，而到这一时刻的历史更长。请选择更早的时刻。`,
  failed: (detail) => `模拟器已停止。请点击“运行”重试。${detail}`,
} satisfies typeof en;
