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

  simulation: "Simulation",
  server: {
    label: "Server",
    same: (server: string) => `Replayed on ${server}. Every step answers as before.`,
    differs: (server: string, step: number) =>
      `Replayed on ${server}. Step ${step}, shown here, is the first that answers differently.`,
    compare: "Compare the two servers",
  },
  compare: {
    choose: "Comparisons",
    nack: {
      title: "XNACK modes",
      about: "alice cannot finish order 1-0, and hands it back. Should that count as an attempt?",
      next: ["bob claims it", "List what is pending"],
    },
    ackdel: {
      title: "XACKDEL modes",
      about:
        "billing has finished order 1-0 and wants it deleted. shipping is still working on it.",
      next: ["bob re-reads his entries", "shipping finishes it too"],
    },
    noack: {
      title: "NOACK or XACK",
      about: "alice reads order 1-0. What if she crashes before she has done it?",
      next: ["She crashes, and bob takes over", "She finishes it"],
    },
    claim: {
      title: "Ways to claim",
      about: "alice crashed a minute ago with 1-0 and 2-0, and 3-0 is new. bob takes over.",
      next: ["List what is pending"],
    },
    servers: {
      title: "Servers",
      about: "The playground's steps on several servers. What changes if you upgrade?",
    },
    own: {
      title: "Your own",
      about: "Any variants you like, from the playground's state.",
    },
    restart: "Start again",
    onDefault: "This example runs on Redis 8.8.",
    refork: "Start again from the playground's present state",
    examples: "For example:",
    next: "Then, in every column:",
  },
};
