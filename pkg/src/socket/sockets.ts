import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";
import { setImmediate } from "node:timers";
import type { Sink } from "../../wasm/core/core.js";

export const HOST = "127.0.0.1";
const NO_BYTES = new Uint8Array();

/** What answers the sockets. `unsent` is how many bytes a socket has not been able to write yet. */
export interface Answerer {
  open(): number;
  receive(connection: number, bytes: Uint8Array, unsent: number): void;
  end(connection: number, unsent: number): void;
  close(connection: number): void;
  notice(text: string): void;
}

/** A port on 127.0.0.1. It carries bytes between its sockets and the engine, and reads none. */
export class Sockets implements Sink {
  readonly #answerer: Answerer;
  readonly #open = new Map<number, Socket>();
  /** The connections that will get another turn when their replies have been written. */
  readonly #resuming = new Set<number>();
  readonly #listener = createServer({ noDelay: true, allowHalfOpen: true }, (socket) =>
    this.#accept(socket),
  );

  constructor(answerer: Answerer) {
    this.#answerer = answerer;
  }

  /** Resolves with the port, which is a free one if `port` is 0. */
  async listen(port: number): Promise<number> {
    await once(this.#listener.listen(port, HOST), "listening");
    // Running out of file descriptors refuses one client, and must not end the process.
    this.#listener.on("error", (error) => this.notice(error.message));
    return (this.#listener.address() as AddressInfo).port;
  }

  send(connection: number, bytes: Uint8Array, resume: boolean, close: boolean): void {
    const socket = this.#open.get(connection);
    if (!socket?.writable) return;
    if (resume && !this.#resuming.has(connection)) {
      this.#resuming.add(connection);
      socket.write(Buffer.from(bytes), () => setImmediate(() => this.#resume(connection)));
    } else if (bytes.length) {
      socket.write(Buffer.from(bytes));
    }
    if (close) socket.destroySoon();
  }

  notice(text: string): void {
    this.#answerer.notice(text);
  }

  /** Drops every connection, and frees the port. */
  async close(): Promise<void> {
    const closed = once(this.#listener.close(), "close");
    const sockets = [...this.#open];
    this.#open.clear();
    for (const [connection, socket] of sockets) {
      socket.destroy();
      this.#answerer.close(connection);
    }
    await closed;
  }

  #accept(socket: Socket): void {
    const connection = this.#answerer.open();
    this.#open.set(connection, socket);
    socket.on("data", (bytes: Buffer) => this.#receive(connection, bytes));
    socket.on("end", () => {
      if (this.#open.has(connection)) this.#answerer.end(connection, socket.writableLength);
    });
    // "close" follows every error.
    socket.on("error", () => {});
    socket.on("close", () => {
      if (this.#open.delete(connection)) this.#answerer.close(connection);
    });
  }

  #resume(connection: number): void {
    this.#resuming.delete(connection);
    this.#receive(connection, NO_BYTES);
  }

  #receive(connection: number, bytes: Uint8Array): void {
    const socket = this.#open.get(connection);
    if (socket && !socket.destroyed) {
      this.#answerer.receive(connection, bytes, socket.writableLength);
    }
  }
}

/** Prints a line that is no result. */
export function warn(text: string): void {
  process.stderr.write(`pelscope: ${text}\n`);
}
