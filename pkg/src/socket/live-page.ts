// Serves the page that follows a server. It only reads: nothing here takes a command.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";
import { SITE } from "../site.js";
import type { Server } from "./server.js";
import { HOST } from "./sockets.js";

/** One server-sent event: the steps that follow the first `from`, in place of any sent before. */
export interface LiveUpdate {
  /** The start of a stored history. If it is there, the history begins again. */
  header?: string;
  from: number;
  steps: string;
  /** The server's address. */
  url: string;
  recording: boolean;
}

const UPDATE_MS = 100;
/** With no command to move it, the clock on the page moves this often. */
const CLOCK_MS = 1000;
/** Few enough that neither the server nor the page pauses for long. */
const UPDATE_STEPS = 2000;

interface Viewer {
  response: ServerResponse;
  /** How many steps it has. It is absent if it needs the header. */
  steps: number | undefined;
  recording: boolean;
}

/** Resolves with the page's address. */
export async function serveLivePage(server: Server, port: number): Promise<string> {
  const viewers = new Set<Viewer>();
  const files = sirv(SITE, { dev: true, etag: true });
  const http = createServer((request, response) => {
    response.setHeader("Cross-Origin-Resource-Policy", "same-origin");
    response.setHeader("X-Frame-Options", "DENY");
    if (!isOwn(request)) {
      response.writeHead(403).end("Only the live page itself may ask for this.\n");
    } else if (request.url === "/feed") {
      response.writeHead(200, { "Content-Type": "text/event-stream", "Cache-Control": "no-store" });
      const viewer: Viewer = { response, steps: undefined, recording: true };
      viewers.add(viewer);
      response.on("close", () => viewers.delete(viewer));
      response.on("drain", () => setImmediate(update));
      update();
    } else if (request.url === "/") {
      response.writeHead(302, { Location: "/live.html" }).end();
    } else {
      files(request, response);
    }
  });

  function update(): void {
    const rewritten = server.takeRewritten();
    for (const viewer of viewers) {
      if (rewritten !== undefined && viewer.steps !== undefined) {
        viewer.steps = Math.min(viewer.steps, rewritten) || undefined;
      }
      while (!viewer.response.writableNeedDrain && sendNext(server, viewer));
    }
  }

  await once(http.listen(port, HOST), "listening");
  setInterval(update, UPDATE_MS);
  setInterval(() => viewers.size && server.followWall(), CLOCK_MS);
  return `http://${HOST}:${(http.address() as AddressInfo).port}/`;
}

/** A rebound host name shows in `Host`, and another site's script in `Origin`. */
function isOwn({ headers: { host, origin }, socket }: IncomingMessage): boolean {
  const isOwnHost = [HOST, "localhost"].some((name) => host === `${name}:${socket.localPort}`);
  return isOwnHost && (origin === undefined || origin === `http://${host}`);
}

/** Sends a viewer the next thing that it lacks, and says whether there was any. */
function sendNext({ playground, url, recording }: Server, viewer: Viewer): boolean {
  if (viewer.steps === playground.length && viewer.recording === recording) return false;
  const from = viewer.steps ?? 0;
  const to = Math.min(playground.length, from + UPDATE_STEPS);
  const update: LiveUpdate = { from, steps: playground.saveSteps(from, to), url, recording };
  if (viewer.steps === undefined) update.header = playground.saveHeader();
  viewer.response.write(`data: ${JSON.stringify(update)}\n\n`);
  viewer.steps = to;
  viewer.recording = recording;
  return true;
}
