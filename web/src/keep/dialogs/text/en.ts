import { count } from "../../../components/format.js";

const steps = (n: number): string => `${count(n)} ${n === 1 ? "step" : "steps"}`;

export default {
  close: "Close",
  copy: "Copy",
  copyThe: (name: string) => `Copy: ${name}`,
  copied: "Copied.",
  copyByHand: "The browser refused. The text is selected, so press Ctrl+C or ⌘C.",
  working: "Working…",
  share: {
    title: "Share",
    about: "This link restores the whole history, the step you are on and any comparison.",
    link: "Link",
    holdsData:
      "The link contains the data: whoever has it can read every command and value. Nothing is uploaded.",
    holdsComparison: "That includes your comparison on the Compare tab, and the steps before it.",
    keys: "Keys in this link:",
    longForChat: (n: number) =>
      `This link has ${count(n)} characters. Some chat tools cut a message at 2,000, so a file from Export is safer there.`,
    tooLong:
      "This history is too long for a link. Send it as a file instead, which opens under Open or by a drop on the page. The file contains the data, without the position or a comparison.",
    embed: "Embed in your own page",
    embedsSteps: "The steps so far, as a live example:",
    embedsComparison: "This comparison, as a live example:",
    element: "Element",
    fenceAbout: "Or, in Markdown, on a site that loads pelscope.js?fences=redis:",
    fence: "Code block",
    iframeAbout: "Or, where a site allows no scripts:",
    iframe: "Iframe",
  },
  export: {
    title: "Export",
    script: "The history, as a pelscope script",
    scriptAbout: (n: number) => `${steps(n)}, as plain text. Open it here to carry on.`,
    saveScript: "Save history.pelscope",
    shell: (server: string) => `The state, as a shell script for ${server}`,
    shellAbout: (n: number) =>
      `Rebuilds the keys as they are at step ${count(n)}, with their entries, owners, idle times and counts. Its arguments go to redis-cli:`,
    shellSafety: "It writes all of its keys or none, and stops if one of them exists.",
    notRepair:
      "This copies only what was loaded, placeholders included. To change your real stream, use Your repair.",
    saveShell: "Save rebuild.sh",
  },
  open: {
    title: "Open",
    about:
      "Open a script, a copied tutorial or a saved history, or drop one on the page. It becomes a new piece of work, and your present work stays saved.",
    choose: "Choose a file…",
    saved: "Saved in this browser",
    none: "Nothing yet. Your work is saved as soon as you change something.",
    name: "Name",
    rename: "Click to rename",
    cancel: "Cancel",
    lasting:
      "A browser may clear this storage. Safari does so after seven days without a visit. Download what you need to keep.",
    steps,
    thisTab: "this tab",
    open: "Open",
    download: "Download",
    delete: "Delete",
    reallyDelete: "Delete for good",
  },
  load: {
    title: "Load a real stream",
    about:
      "See what is wrong with your stream, and rehearse a repair on a copy. Capture it with small reads, which are safe in production, then choose the file:",
    capture: "Capture command",
    withoutInstalling: "Or, with nothing installed, run these with your own key:",
    server: "Server",
    reading: "Reading…",
    loading: "Loading…",
    commands: "Commands to run",
    reply: "Paste what they print (XINFO GROUPS, XINFO CONSUMERS and XPENDING work too)",
    example: ' 1) "length"\n 2) (integer) 4\n 3) "radix-tree-keys"\n …',
    held: (n: number) => `${count(n)} characters, too many to show.`,
    clear: "Clear",
    key: "Key",
    clock: "Clock (Unix ms)",
    automatic: "automatic",
    clockIs: (time: string) => `Clock: ${time}`,
    private: "Nothing leaves this tab.",
    choose: "Choose a file…",
    load: "Load",
    done: (notes: string[]) => `Loaded ${notes.join(" ")}`,
  },
};
