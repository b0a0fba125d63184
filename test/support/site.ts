import http from "node:http";
import net, { type AddressInfo } from "node:net";
import { text as readBody } from "node:stream/consumers";
import { afterAll } from "vitest";

export interface Exchange {
  request: http.IncomingMessage;
  response: http.ServerResponse;
  url: URL;
  body: string;
  /** Answers with an HTML page. */
  html: (markup: string, status?: number, headers?: http.OutgoingHttpHeaders) => void;
  json: (value: unknown, status?: number, headers?: http.OutgoingHttpHeaders) => void;
  /** Resolves once the site's `seen` holds `what`. A route waits on it to hold its answer back. */
  sees: (what: string) => Promise<void>;
}
export type Route = string | ((exchange: Exchange) => unknown);

const servers: http.Server[] = [];
afterAll(() => servers.forEach((server) => server.close().closeAllConnections()));

// Synchronous, so that what a page saw is on record before the step that caused it ends.
const REPORTER = `<script>function saw(what) { const call = new XMLHttpRequest(); call.open("POST", "/saw", false); call.send(String(what)); }</script>`;

/**
 * A loopback site, closed after the test file has run. Pages call `saw(x)` to append to `seen`. In a page, `$OTHER` is
 * the same server under another site name.
 */
export async function serve(routes: Record<string, Route>) {
  const seen: string[] = [];
  const waiting = new Set<() => void>();
  async function answer(request: http.IncomingMessage, response: http.ServerResponse) {
    const url = new URL(request.url!, origin);
    const body = await readBody(request);
    const reply = (type: string, content: string, status = 200, headers = {}) =>
      void response.writeHead(status, { "content-type": `${type}; charset=utf-8`, ...headers }).end(content);
    const html: Exchange["html"] = (markup, ...rest) =>
      reply("text/html", `<!doctype html>${REPORTER}${markup.replaceAll("$OTHER", other)}`, ...rest);
    const json: Exchange["json"] = (value, ...rest) => reply("application/json", JSON.stringify(value), ...rest);
    const route = routes[url.pathname];
    if (url.pathname === "/saw") {
      seen.push(body);
      waiting.forEach((check) => check());
      json({});
    } else if (typeof route === "function") await route({ request, response, url, body, html, json, sees });
    else html(route ?? "<h1>No such page</h1>", route === undefined ? 404 : 200);
  }
  const server = http.createServer(
    (request, response) => void answer(request, response).catch(() => response.destroy()),
  );
  servers.push(server);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address() as AddressInfo;
  const [origin, other] = [`http://127.0.0.1:${port}`, `http://localhost:${port}`];
  /** Resolves once `seen` holds `what`. */
  const sees = (what: string) =>
    new Promise<void>((resolve) => {
      const check = () => seen.includes(what) && resolve();
      waiting.add(check);
      check();
    });
  return { origin, other, routes, seen, sees, server };
}

export async function freePort() {
  const server = net.createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}
