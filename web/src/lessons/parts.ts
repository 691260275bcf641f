// The parts of a lesson that only show its text.
import { html, nothing, type TemplateResult } from "lit";
import type { GoalResult, Lesson, Verdict } from "pelscope/lessons";
import { icon } from "../components/icons.js";
import { prose, scriptLines } from "./prose.js";
import type { Text } from "./text/index.js";

/** docs/workers.md describes them. */
const WORKERS = {
  "worker-7.2.mjs": new URL("../../../docs/workers/worker-7.2.mjs", import.meta.url),
  "worker-7.2.py": new URL("../../../docs/workers/worker-7.2.py", import.meta.url),
  "worker-8.8.mjs": new URL("../../../docs/workers/worker-8.8.mjs", import.meta.url),
  "worker-8.8.py": new URL("../../../docs/workers/worker-8.8.py", import.meta.url),
};

/** Which real server the task needs. */
export function serverNeeded(t: Text, { servers }: Lesson): string {
  const oldest = servers[0]?.replace("redis-", "") ?? "";
  return servers.includes("valkey-9.1") ? t.anyServer(oldest) : t.needsServer(oldest);
}

export function task(t: Text, lesson: Lesson, verdict: Verdict | undefined): TemplateResult {
  const unjudged = (id: string) => ({ id, met: false, done: [], left: [] });
  const results = verdict?.goals ?? Object.keys(lesson.goals).map(unjudged);
  return html`
    <p>${prose(lesson.task)}</p>
    <ul class="goals">${results.map((result, index) => goal(t, lesson, result, index + 1))}</ul>
    <details class="hint" ?hidden=${verdict?.passed}>
      <summary>${t.hint}</summary>
      <p>${prose(lesson.hint)}</p>
    </details>`;
}

function goal(t: Text, lesson: Lesson, result: GoalResult, number: number): TemplateResult {
  const { id, met, done, left } = result;
  const entry = (entry: string) =>
    html` <span class="pill acknowledged">${icon("acknowledged")}${entry}</span>`;
  const parts = html`
    <span class="parts">
      ${done.map(entry)} <span class="pill unread">${t.open} ${left.join(", ")}</span>
    </span>`;
  return html`
    <li class=${met ? "met" : ""}>
      <span class="badge" aria-hidden="true">${met ? icon("acknowledged") : number}</span>
      <p>
        <span class="unseen">${met ? t.met : t.open}</span>
        ${prose(lesson.goals[id])}
        ${done.length > 0 && left.length > 0 ? parts : nothing}
      </p>
    </li>`;
}

/** The advice, the set-up and the solutions, each folded. `fill` puts a line in the prompt. */
export function further(t: Text, lesson: Lesson, fill: (line: string) => void): TemplateResult {
  const worker = ([name, url]: [string, URL]) =>
    html` <a class="mono" href=${url.href} download=${name}>${name}</a>`;
  const line = (line: string) =>
    html`<button class="quiet mono" @click=${() => fill(line)}>${line}</button>`;
  const route = (script: string, index: number) =>
    html`<div class="route"><h3>${t.route(index + 1)}</h3>${script.split("\n").map(line)}</div>`;
  return html`
    <details class="card production">
      <summary>${t.production}</summary>
      <ul class="stack">
        ${lesson.production.map((advice) => html`<li>${prose(advice)}</li>`)}
        <li>${t.workers} <span class="row">${Object.entries(WORKERS).map(worker)}</span></li>
      </ul>
    </details>
    <details class="card">
      <summary>${t.setup}</summary>
      <div class="stack"><pre class="code">${scriptLines(lesson.setup)}</pre></div>
    </details>
    <details class="card">
      <summary>${t.solutions}</summary>
      <div class="stack">
        <p class="muted">${t.fillsPrompt}</p>
        ${[lesson.solution, ...lesson.alternatives].map(route)}
      </div>
    </details>`;
}
