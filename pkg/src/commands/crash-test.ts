import { constants } from "node:os";
import { parseArgs } from "node:util";
import { readInput, WrongCall, wholeNumber } from "../command-line.js";
import { type CrashReport, createPlayground, type ServerName } from "../index.js";
import { loadTools } from "../load-tools.js";
import { Playground } from "../playground.js";
import { CrashRunner } from "../socket/crash-runner.js";
import { historyLink, USUAL_PAGE } from "../socket/history-link.js";
import { warn } from "../socket/sockets.js";

export const usage = `pelscope crash-test --setup FILE -- COMMAND...
                        Crash a worker at every point. It gets REDIS_URL, and prints "done ID"
    --json              Print the findings as JSON
    --timeout SECONDS   The time limit for the whole test (120)
    --patience MS       How long an idle worker gets before its entries count as stuck (1500)
    --jobs N            The most workers that run at once (16)
    --server NAME       The server to answer as (redis-8.8)`;

const CONNECT_MS = 10_000;
/** The most that `setTimeout` takes. */
const LONGEST_SECONDS = 2_000_000;

export async function main(args: string[]): Promise<void> {
  const split = args.includes("--") ? args.indexOf("--") : args.length;
  const command = args.slice(split + 1);
  if (!command.length) throw new WrongCall("Give the worker's command after --.");
  const text = { type: "string" } as const;
  const json = { type: "boolean" } as const;
  const { values } = parseArgs({
    args: args.slice(0, split),
    options: { setup: text, json, timeout: text, patience: text, jobs: text, server: text },
  });
  if (!values.setup) throw new WrongCall("Give a script that adds entries, with --setup FILE.");
  const seconds = Math.min(wholeNumber("timeout", values.timeout) ?? 120, LONGEST_SECONDS);
  const patience = wholeNumber("patience", values.patience) ?? 1500;
  const jobs = wholeNumber("jobs", values.jobs) ?? 16;
  if (!jobs || !seconds) throw new WrongCall("--jobs and --timeout must be at least 1.");

  const setup = await runSetup(values.setup, values.server as ServerName | undefined);
  const test = new (await loadTools()).CrashTest(Playground.engineOf(setup), patience);
  const notices = new Set<string>();
  const onNotice = (notice: string) => notices.size < notices.add(notice).size && warn(notice);
  const connectMs = Math.min(Math.max(CONNECT_MS, patience), LONGEST_SECONDS * 1000);
  const runner = new CrashRunner(test, { command, jobs, connectMs, onProgress, onNotice });

  // The workers are in groups of their own, so the terminal's Ctrl+C does not reach them.
  process.on("exit", () => runner.stop(new Error("Stopped.")));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  const late = `The test passed its time limit of ${seconds} s. --timeout sets another.`;
  setTimeout(() => runner.stop(new Error(late)), seconds * 1000).unref();

  console.error("Running the worker once, with no crash.");
  const report = await withLinks(await runner.run());
  console.log(values.json ? JSON.stringify(report, null, 2) : describe(report, patience));
  if (!report.passed) process.exitCode = 1;
}

/** A set-up that went wrong would give findings about the wrong state, so any fault stops it. */
async function runSetup(file: string, server: ServerName | undefined): Promise<Playground> {
  const playground = await createPlayground({ server });
  const steps = playground.runScript(await readInput(file));
  const unread = steps.notices.find((notice) => notice.failed);
  if (unread) throw new Error(`${file}:${unread.line}: ${unread.note.text}`);
  const failed = steps.find((step) => step.failed);
  if (failed) throw new Error(`${file}:${failed.sourceLine ?? 1}: ${failed.text}`);
  if (server) playground.changeServer(server);
  return playground;
}

function onProgress(done: number, points: number): void {
  const line = `Tried ${done} of ${points} crash points.`;
  if (process.stderr.isTTY) process.stderr.write(`${line}${done < points ? "\r" : "\n"}`);
  else if (done % 10 === 0 || done === points) console.error(line);
}

async function withLinks(report: CrashReport) {
  const findings = report.findings.map(async (finding) => ({
    ...finding,
    link: await historyLink(finding.history, finding.steps, USUAL_PAGE),
  }));
  return { ...report, findings: await Promise.all(findings) };
}

function describe(report: Awaited<ReturnType<typeof withLinks>>, patience: number): string {
  const { findings, summary } = report;
  // Findings that share a history share its link.
  const parts = findings.map(({ kind, text, link }, index) =>
    link === findings[index + 1]?.link ? `${kind}: ${text}` : `${kind}: ${text}\n  ${link}`,
  );
  if (findings.length) parts.push("To open a link, run `npx pelscope` first.");
  if (findings.some(({ kind }) => kind === "stuck")) {
    const waited = `The idle worker got at least ${patience} ms of real time.`;
    parts.push(`${waited} If it recovers entries on a slower timer, raise --patience.`);
  }
  return [...parts, summary].join("\n\n");
}
