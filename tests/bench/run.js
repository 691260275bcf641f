// `make bench`. Names on the command line choose sections; each runs in a fresh process.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";

const SECTIONS = [
  "throughput",
  "scaling",
  "shapes",
  "memory",
  "features",
  "incident",
  "socket",
  "browser",
];
const chosen = process.argv.slice(2);

if (chosen.length === 1) {
  await (await import(`./${chosen[0]}.js`))[chosen[0]]();
} else {
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}`);
  for (const section of chosen.length > 0 ? chosen : SECTIONS) {
    execFileSync(process.execPath, [process.argv[1], section], { stdio: "inherit" });
  }
}
