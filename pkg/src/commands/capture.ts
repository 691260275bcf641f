import { readFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { WrongCall } from "../command-line.js";

export const usage = `pelscope capture URL KEY
                        Print a capture of a real stream, using only small reads.
                        URL is redis://USER:PASSWORD@HOST:PORT/DB, rediss://… for TLS, or a socket's path.
                        The password can also be in REDISCLI_AUTH.
    --payloads          Include the entries' fields
    --cacert FILE       The certificate authority to trust
    --cert FILE --key FILE
                        The client's certificate and its private key`;

export async function main(args: string[]): Promise<void> {
  const file = { type: "string" } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { payloads: { type: "boolean" }, cacert: file, cert: file, key: file },
  });
  if (positionals.length !== 2) throw new WrongCall("Give a URL and a KEY.");
  const [ca, cert, key] = await Promise.all(
    [values.cacert, values.cert, values.key].map((path) => path && readFile(path)),
  );
  // Loaded only now, since `pelscope --help` loads every subcommand.
  const { capture } = await import("../capture.js");
  let shownAt = -Infinity;
  const captured = await capture(positionals[0], positionals[1], {
    payloads: values.payloads,
    password: process.env.REDISCLI_AUTH,
    tls: { ca, cert, key },
    onProgress(done, total) {
      if (done < total && performance.now() - shownAt < 1000) return;
      shownAt = performance.now();
      console.error(`Read ${done} of ${total} pending entries.`);
    },
  });
  console.log(captured);
}
