import type { Lang } from "pelscope";
import { langOf } from "../components/translations.js";

type Name = "lang" | "theme" | "tour";

// Where storage is blocked, a choice lasts until the page is closed.
export function stored(name: Name): string | null {
  try {
    return localStorage.getItem(`pelscope.${name}`);
  } catch {
    return null;
  }
}

export function remember(name: Name, value: string): void {
  try {
    localStorage.setItem(`pelscope.${name}`, value);
  } catch {}
}

export function preferredLang(): Lang {
  return langOf(stored("lang") ?? navigator.language);
}

export function applyStoredTheme(): void {
  document.documentElement.style.colorScheme = stored("theme") ?? "";
}

/** Choosing the system's own theme goes back to following the system. */
export function switchTheme(): void {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (style.colorScheme || system) === "dark" ? "light" : "dark";
  style.colorScheme = next === system ? "" : next;
  remember("theme", style.colorScheme);
}
