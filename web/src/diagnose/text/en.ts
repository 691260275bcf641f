import { count } from "../../components/format.js";

export default {
  findings: "Findings",
  problems: (n: number) =>
    n ? `${count(n)} ${n === 1 ? "problem" : "problems"} found` : "No problem found",
  more: (n: number) => `Show ${count(n)} more`,
  unknown: "Not known:",
  atLeast: "at least",
  uncounted: "unknown",
  harms: { lost: "lost", looping: "looping", stuck: "stuck", growing: "growing" },
  advice: "What to do",
  now: "Now:",
  prevention: "To prevent it:",
  show: "Show",
  rehearse: "Rehearse a fix",
  repair: "Your repair",
  noRepair: "Rehearse a fix, or type commands. Those that change something are collected here.",
  commands: (n: number) => `${count(n)} ${n === 1 ? "command" : "commands"}`,
  safe: "nothing is lost",
  loses: "work is lost",
  download: "Download",
  copy: "Copy",
  howToRun: "pelscope never sends these commands. Run them with redis-cli.",
  copied: "Copied. Paste the commands into redis-cli.",
  notCopied: "The browser did not allow copying. Use Download.",
};
