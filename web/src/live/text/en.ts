export default {
  title: "pelscope: live",
  live: "Live",
  notLive: "Not live",
  paused: "Paused",
  pause: "Pause",
  follow: "Follow live",
  empty: (url: string) => `No command yet. Connect your worker to ${url}.`,
  following: "You can pause, rewind or try a command here. Your worker is not disturbed.",
  whilePaused: (steps: number) =>
    `You are looking at a copy. The server is at step ${steps}. Following it again drops what you ran here.`,
  lost: "This page cannot reach “pelscope listen”. It shows the last steps that it got.",
  full: "The history is full, so recording has stopped. The server still answers, but its later commands do not show here.",
  saveFile: "Save as a file",
  openInPlayground: "Open in the playground",
  tooLong:
    "This history is too long for a link. Save it as a file, and open that in the playground.",
};
