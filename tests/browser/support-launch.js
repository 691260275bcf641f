import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { chromium, firefox } from "playwright-core";

function find(...names) {
  const folders = process.env.PATH.split(delimiter);
  const paths = names.filter(Boolean).flatMap((name) => folders.map((at) => resolve(at, name)));
  const found = paths.find(existsSync);
  if (!found) throw new Error(`${names.at(-1)} is not on PATH. \`make test\` sets it up.`);
  return found;
}

/** Starts the system's own browser. The settings CHROMIUM and FIREFOX name another. */
export function launch(browser = "chromium") {
  if (browser === "firefox") {
    const executablePath = find(process.env.FIREFOX, "firefox-esr", "firefox");
    return firefox.launch({ channel: "moz-firefox", executablePath });
  }
  const executablePath = find(process.env.CHROMIUM, "chromium");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
