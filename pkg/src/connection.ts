// One connection to the real server that holds a key.
import type { ConnectionOptions } from "node:tls";
import { Redis, type RedisOptions } from "ioredis";

/** Numbers come as text, so that all 64 bits survive. */
export type RawReply = Buffer | string | null | RawReply[];
export type Command = [name: string, ...args: (string | Buffer | number)[]];
/** Sends commands together, and rejects with the first error. */
export type Send = (...commands: Command[]) => Promise<RawReply[]>;

export interface ConnectOptions {
  /** Used if the URL has none. */
  password?: string | undefined;
  /** For a rediss:// URL: `ca`, `cert`, `key` and the other options of `node:tls`. */
  tls?: ConnectionOptions | undefined;
}

const REDIRECTS = 5;
const PATIENCE_MS = 30_000;

/** Runs `work`, and runs it again on another node whenever a cluster says that the key is there. */
export async function withServer<T>(
  url: string,
  options: ConnectOptions,
  work: (send: Send) => Promise<T>,
): Promise<T> {
  let address = addressOf(url, options);
  let isAsking = false;
  for (let redirects = 0; ; redirects++) {
    try {
      return await withNode(address, isAsking, work);
    } catch (error) {
      const [, kind, host, port] = /^(MOVED|ASK) \d+ (.*):(\d+)$/.exec(messageOf(error)) ?? [];
      // A new error, since the library's own holds the arguments of AUTH.
      if (!kind || redirects === REDIRECTS) throw new Error(messageOf(error));
      address = { ...address, path: undefined, host: host || address.host, port: Number(port) };
      isAsking = kind === "ASK";
    }
  }
}

const messageOf = (error: unknown) =>
  ((error as AggregateError).errors?.[0] ?? error).message as string;

function addressOf(url: string, { password, tls }: ConnectOptions): RedisOptions {
  if (/^\.{0,2}\//.test(url)) return { path: url, password };
  const parts = URL.canParse(url) ? new URL(url) : undefined;
  // The message leaves the URL out, since it may hold a password.
  if (!parts?.hostname || !/^rediss?:$/.test(parts.protocol) || !/^\/?\d*$/.test(parts.pathname)) {
    throw new Error("The URL must be redis://HOST:PORT, rediss://HOST:PORT or a socket's path.");
  }
  const isSecure = parts.protocol === "rediss:";
  if (!isSecure && (tls?.ca || tls?.cert)) throw new Error("A certificate needs a rediss:// URL.");
  return {
    host: parts.hostname.replace(/^\[|\]$/g, ""),
    port: Number(parts.port || 6379),
    db: Number(parts.pathname.slice(1)),
    username: decodeURIComponent(parts.username),
    password: decodeURIComponent(parts.password) || password,
    tls: isSecure ? (tls ?? {}) : undefined,
  };
}

async function withNode<T>(
  { db, ...address }: RedisOptions,
  isAsking: boolean,
  work: (send: Send) => Promise<T>,
): Promise<T> {
  const redis = new Redis({
    ...address,
    lazyConnect: true,
    retryStrategy: null,
    enableReadyCheck: false,
    disableClientInfo: true,
    stringNumbers: true,
    socketTimeout: PATIENCE_MS,
  });
  // A command fails only with "Connection is closed". The cause comes as an event.
  let cause: Error | undefined;
  redis.on("error", (error) => {
    cause ??= error;
  });
  const send: Send = async (...commands) => {
    const pipeline = redis.pipeline();
    for (const [name, ...args] of commands) {
      if (isAsking) pipeline.asking();
      pipeline.callBuffer(name, ...args);
    }
    const results = (await pipeline.exec()) ?? [];
    const failure = results.find(([error]) => error);
    if (failure) throw failure[0];
    return results.filter((_, i) => !isAsking || i % 2).map(([, reply]) => reply as RawReply);
  };
  try {
    await redis.connect();
    // The library would carry on in database 0 if its own SELECT failed.
    if (db) await redis.select(db);
    return await work(send);
  } catch (error) {
    throw cause ?? error;
  } finally {
    redis.disconnect();
  }
}
