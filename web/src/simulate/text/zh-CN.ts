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
    outage: {
      name: "FAIL 遇上故障",
      title: "下游故障时，XNACK FAIL 会把正常消息送入死信",
      point: ({ a, b, workload }) =>
        `工作进程调用的服务故障了 ${duration(workload.outageMs)}，期间立即拒绝所有请求。XNACK 没有延迟，每条消息在几毫秒内就用完了重试次数，${count(a.deadLetteredHealthy)} 条正常消息转入了死信。若把失败的消息留在待处理列表中，重试发生在故障结束之后，转入死信的是 ${count(b.deadLetteredHealthy)} 条。`,
    },
    delay: {
      name: "重试该等多久",
      title: "各次重试加起来必须比故障更久",
      point: ({ a, b, workload, policies: [short, long] }) =>
        `工作进程先等一会儿，再交回失败的消息。在 ${duration(workload.outageMs)} 的故障中，等待 ${duration(short?.retryDelayMs ?? 0)} 仍让 ${count(a.deadLetteredHealthy)} 条正常消息转入死信。等待 ${duration(long?.retryDelayMs ?? 0)} 则是 ${count(b.deadLetteredHealthy)} 条：新消息留在流中，直到服务恢复。`,
    },
    trim: {
      name: "MAXLEN 还是 ACKED",
      title: "不带 ACKED 时，MAXLEN 会裁剪未读的消息",
      point: ({ a, b, policies: [plain] }) =>
        `工作进程稍微跟不上，而生产者把流保持在 ${count(plain?.maxLen ?? 0)} 个条目以内。单纯的 MAXLEN 丢失了 ${count(a.lost)} 条消息，且没有任何报错。带上 ACKED 后丢失 ${count(b.lost)} 条，代价是流的长度超过了上限。`,
    },
    sweep: {
      name: "谁来清扫？",
      title: "崩溃进程手里的消息会一直卡住，直到有人认领",
      point: ({ a, b, workload }) =>
        `Redis 不会自行重新投递待处理的消息。无人认领时，${count(workload.crashes)} 次崩溃让 ${count(a.inProgress)} 条消息永远处于待处理状态。让一个工作进程兼用 XAUTOCLAIM 清扫后，剩下 ${count(b.inProgress)} 条，恢复平均用了 ${duration(b.recovery?.meanMs ?? 0)}。`,
    },
    upgrade: {
      name: "Redis 7.2 还是 8.8",
      title: "Redis 8.8 立即重试，7.2 要等待清扫",
      point: ({ a, b }) =>
        `在 Redis 7.2 上，失败的消息要空闲够久才会被 XAUTOCLAIM 认领，平均用了 ${duration(a.recovery?.meanMs ?? 0)} 才恢复。在 8.8 上，XNACK 把它交给带 CLAIM 读取的工作进程，只用了 ${duration(b.recovery?.meanMs ?? 0)}。两者分别完成了 ${count(a.finished)} 条和 ${count(b.finished)} 条消息。`,
    },
  },
  own: {
    title: "自定义模拟",
    point: (messages) =>
      `每个策略面对同样的负载：${count(messages)} 条消息，以及同样的失败、崩溃和重启。`,
  },

  cutShort: (letter, time) =>
    `策略 ${letter} 在 ${time} 时达到步数上限而停止，它的数字只涵盖这一段。`,
  damagedAddress: "地址中没有预设，也没有可读取的设置。链接可能被截断了。",
  droppedYetFinished:
    "演练场会把一些已完成的消息显示为已丢弃：工作进程还在处理时，Redis 就删除了它们的记录，所以随后的确认什么也没找到。",

  overTime: "随时间的变化",
  charts: {
    pending: { title: "待处理", meaning: "已投递，未确认" },
    lag: { title: "积压（lag）", meaning: "等待首次投递" },
    length: { title: "流长度", meaning: "保留的条目" },
    lost: { title: "丢失", meaning: "累计" },
    deadLetters: { title: "死信条目", meaning: "累计" },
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
    deadLettered: { title: "转入死信", meaning: "达到重试上限后搁置，且从未完成" },
    lost: { title: "丢失", meaning: "未完成，且再也无法投递" },
    inProgress: { title: "仍在进行", meaning: "待处理，或在工作进程手里" },
    unread: { title: "仍未读取", meaning: "从未投递" },
    deadLetters: { title: "死信条目", meaning: "全部副本，含已完成消息的副本" },
    acknowledged: { title: "已确认", meaning: "与演练场的显示一致" },
    dropped: { title: "已丢弃", meaning: "被 DELREF 或清扫丢弃；工作进程仍可能完成它" },
    produced: { title: "全部消息", meaning: "以上五项之和" },
    processedTwice: { title: "重复处理", meaning: "完成了不止一次" },
    deadLetteredHealthy: { title: "误入死信", meaning: "并非毒消息" },
    failedAttempts: { title: "失败的尝试", meaning: "毒消息、暂时性失败和下游故障" },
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
    server: "服务器",
    onFailure: "失败时",
    retryDelayMs: "重试延迟（ms）",
    claimWith: "认领方式",
    sweepEveryMs: "清扫间隔（ms）",
    maxLen: "裁剪到（条目数）",
    trim: "裁剪方式",
    outageMs: "下游故障时长（ms）",
    outageAtMs: "故障开始于（ms）",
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
    retryDelayMs: (ms) => (ms ? `${seconds(ms)} 后重试` : "无重试延迟"),
    sweepEveryMs: (ms) => `每 ${seconds(ms)} 清扫一次`,
    maxLen: (most) => (most === null ? "从不裁剪" : `裁剪到 ${count(most)} 条`),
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
  needsServer: (field, since, server) =>
    `“${field}”的选项需要 Redis ${since}，而服务器是 ${server}。`,
  tooLarge: (size, max) => `消息数 × 消费者组数 × 策略数为 ${count(size)}，上限是 ${count(max)}。`,
  historyTooLong: (steps, megabytes) =>
    `演练场最多容纳 ${count(steps)} 步或 ${megabytes} MB，而到这一时刻的历史更长。请选择更早的时刻。`,
  failed: (detail) => `模拟器已停止。请点击“运行”重试。${detail}`,
} satisfies typeof en;
