import { count } from "../../components/format.js";

export default {
  buttons: { load: "Load a real stream", open: "Open", export: "Export", share: "Share" },
  dialogFailed: "This dialog could not load. Check the connection, then reload.",
  saveFile: "Save as a file",
  linkOpened: "This is a shared link. Your own work is still saved.",
  backToWork: "Back to my work",
  afterReset: "This is new work. Your earlier work is saved under Open.",
  deletedElsewhere: "The work that was here has been deleted in another tab.",
  unnamed: "No keys",
  copyOf: (name: string) => `${name} (copy)`,
  link: {
    damaged: "This link is damaged, perhaps cut short in copying. Ask for it again, or for a file.",
    newer: "This link was made by a newer version of pelscope. Open it on an up-to-date copy.",
    tooLarge: "This link unpacks to more than 16 MiB, the limit for a link. Ask for a file.",
    deleted: "This link's work has been deleted.",
    failed: (cause: string) => `This link could not be opened. ${cause}`,
  },
  saved: {
    damaged: "Your saved work is damaged and could not be opened. It has been left as it is.",
    newer: "Your saved work is from a newer version of pelscope. It has been left as it is.",
    deleted: "That work is no longer saved. It was deleted, or the browser cleared its storage.",
    tooLarge: "Your saved work is too large to open. It has been left as it is.",
    failed: (cause: string) =>
      `Your saved work could not be opened, and is left as it is. ${cause}`,
  },
  storage: {
    blocked: "This browser blocks storage here, so your work will not survive a reload.",
    full: "This browser's storage is full, so your latest changes are not saved. You can delete older work under Open.",
    again: "Your work is being saved again.",
  },
  trap: {
    restored:
      "The engine stopped on an internal fault and has been restarted. Your history is restored up to the step that failed.",
    atOpening:
      "The engine stopped on an internal fault while opening that work, so this is the example instead. Saved work can be downloaded under Open.",
    stopped: "The engine stopped on an internal fault. Reload the page to start it again.",
  },
  file: {
    drop: "Drop a script, a paste or a saved history to open it",
    opened: (name: string, steps: number) =>
      `Opened ${name}: ${count(steps)} ${steps === 1 ? "step" : "steps"}.`,
    failed: (name: string, cause: string) => `${name} was not opened. ${cause}`,
    line: (line: number, cause: string) => `Line ${line}: ${cause}`,
    empty: "It has no commands in it.",
    notText: "It is not UTF-8 text.",
    tooLarge: (mib: number) => `The limit for a file is ${mib} MiB.`,
  },
};
