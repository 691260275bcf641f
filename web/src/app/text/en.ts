export default {
  title: "pelscope: a Redis Streams playground",
  sections: "Sections",
  tabs: { playground: "Playground", compare: "Compare", lessons: "Lessons", simulate: "Simulate" },
  otherLanguage: "中文",
  switchTheme: "Switch between light and dark",
  dismiss: "Dismiss",
  loading: "Loading…",
  engineFailed: "The WebAssembly engine could not load",
  engineHelp:
    "pelscope runs Redis Streams in this tab and needs its .wasm file. Check the connection, and that this browser and site allow WebAssembly.",
  partFailed: "This part of the page could not load. Check the connection.",
  reload: "Reload",
  tour: {
    title: "Redis Streams, live in this tab",
    target: (id: string, owner: string | null, group: string) =>
      `${owner === null ? `${id} is waiting to be claimed` : `${owner} is working on ${id}`} in ${group}. What next?`,
    noTarget: "Pick a mode. An entry of orders is delivered to alice first.",
    release: "Hand it back",
    finish: "Ack and delete",
    modes: {
      SILENT: "not counted",
      FAIL: "counted",
      FATAL: "marked poison",
      KEEPREF: "others dangle",
      DELREF: "others drop it",
      ACKED: "once all finish",
    },
    compare: (command: string) => `Compare the ${command} modes side by side`,
  },
  compare: {
    choose: "Comparisons",
    nack: {
      title: "XNACK: three ways to hand work back",
      about: "alice has read 1-0 and gives it up. Watch its delivery count.",
      next: ["bob claims it", "List what is pending"],
    },
    ackdel: {
      title: "XACKDEL: three ways to delete",
      about: "billing has finished 1-0, and shipping is still working on it.",
      next: ["bob re-reads his entries", "shipping finishes it too"],
    },
    own: {
      title: "Your own",
      about: "Any variants you like, from the playground's state.",
    },
    refork: "Start again from the playground's present state",
    examples: "For example:",
    next: "Then, in every column:",
  },
};
