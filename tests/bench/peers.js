// What pelscope is measured against: a real Redis on a Unix socket, and burner-redis in Python.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Calls `use` with a throwaway server's `call(line)` and `cli(args, input)`. */
export async function withRedis(use) {
  const folder = mkdtempSync(join(tmpdir(), "pelscope-bench-"));
  const path = join(folder, "socket");
  const server = spawn("redis-server", ["--port", "0", "--unixsocket", path, "--save", ""], {
    cwd: folder,
  });
  try {
    for await (const output of server.stdout.iterator({ destroyOnReturn: false })) {
      if (/ready to accept/i.test(output)) break;
    }
    const socket = connect(path);
    await once(socket, "connect");
    // No reply is parsed, which favours Redis. Each is small enough to come in one piece.
    let answer;
    socket.on("data", (reply) => answer(reply));
    const call = (line) =>
      new Promise((resolve) => {
        answer = resolve;
        socket.write(`${line}\r\n`);
      });
    const cli = (args, input) =>
      execFileSync("redis-cli", ["-s", path, ...args], {
        input,
        encoding: "utf8",
        maxBuffer: 2 ** 30,
      });
    return await use({ call, cli }).finally(() => socket.destroy());
  } finally {
    server.kill();
    await once(server, "exit");
    rmSync(folder, { recursive: true });
  }
}

export function burnerMilliseconds(cycles) {
  const script = fileURLToPath(new URL("burner.py", import.meta.url));
  return Number(execFileSync(process.env.PELSCOPE_PYTHON, [script, String(cycles)]));
}
