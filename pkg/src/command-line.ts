// What the subcommands share.
import { readFile } from "node:fs/promises";
import { text } from "node:stream/consumers";

/** A file in commands/. What `main` throws gives exit status 2; a fault that it finds gives 1. */
export interface Subcommand {
  usage: string;
  main(args: string[]): Promise<void>;
}

/** The arguments make no sense, so the usage is shown too. */
export class WrongCall extends Error {}

export function wholeNumber(option: string, value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  if (/^\d+$/.test(value)) return Number(value);
  throw new Error(`--${option} must be a whole number, not "${value}".`);
}

/** The only positional argument. */
export function only(name: string, positionals: string[]): string {
  if (positionals.length === 1) return positionals[0];
  throw new WrongCall(`Give one ${name}.`);
}

/** A file's text, or standard input's for `-`. */
export function readInput(file: string): Promise<string> {
  return file === "-" ? text(process.stdin) : readFile(file, "utf8");
}
