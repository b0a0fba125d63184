// The filtering proxy. A context that uses it has no other way out, so the rules hold for redirects, workers and sockets.
// It also leads on to the user's own proxy, so that the rules hold there too, and the browser never has its password.
import { once } from "node:events";
import http from "node:http";
import type net from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { EnvironmentError, errorCode, messageOf } from "../../base/index.ts";
import type { FailureKind } from "../driver/network.ts";
import type { ContextOptions } from "../model/options.ts";
import { checkedLookup } from "./checked-lookup.ts";
import { type LoadFailure, normalOrigins, originOf, type OriginRules, RefusedError, refuseUrl } from "./origins.ts";
import { ProxyError, Route, type RouteOptions } from "./route.ts";

const MOST_FAILURES = 1000;
const LARGEST_HEADERS = 256 * 1024;
const TLS_HANDSHAKE = 0x16;
const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*)$/i;
const FAILURE_KINDS: Record<string, FailureKind> = {
  ECONNREFUSED: "no-listener",
  ECONNRESET: "hung-up",
  ETIMEDOUT: "timed-out",
  ENOTFOUND: "unknown-host",
  EAI_AGAIN: "unknown-host",
};

export interface FilteringProxy {
  /** For `Browser.newContext`. The browser itself should be launched with `proxiedOnly`. */
  contextOptions: Required<
    Pick<ContextOptions, "proxy" | "lookup" | "refuseDocument" | "refuseRequest" | "proxyFailure">
  >;
  /** Launch flags that send the profile's own context through it too. */
  launchArgs: string[];
  close(): void;
}

export type Onward = Omit<RouteOptions, "lookup">;

/** Listens on loopback, without keeping the process alive. Throws if a rule is faulty or no port can be had. */
export async function startProxy(
  rules: OriginRules,
  lookup = checkedLookup(rules),
  onward: Onward = {},
): Promise<FilteringProxy> {
  normalOrigins([...(rules.allowOrigins ?? []), ...(rules.allowResources ?? [])]);
  const relay = new Relay(rules, new Route({ ...onward, lookup }));
  const server = http.createServer({ maxHeaderSize: LARGEST_HEADERS, requestTimeout: 0, keepAliveTimeout: 0 });
  const sockets = new Set<Duplex>();
  server
    .on("request", (request, response) => void relay.forward(request, response))
    .on("connect", (request, client, head) => relay.tunnel(request, client, head))
    .on("upgrade", (request, client, head) => relay.upgrade(request, client, head))
    .on("connection", (socket) => sockets.add(socket.on("error", () => {}).on("close", () => sockets.delete(socket))));
  await once(server.listen(0, "127.0.0.1").unref(), "listening").catch((error: unknown) => {
    throw new EnvironmentError(`cannot enforce the origin list: its proxy did not start: ${messageOf(error)}`);
  });
  const proxy = `http://127.0.0.1:${(server.address() as net.AddressInfo).port}`;
  return {
    contextOptions: {
      proxy,
      lookup,
      refuseDocument: (url) => refuseUrl(rules, url, "document"),
      refuseRequest: (url) => refuseUrl(rules, url, "resource"),
      proxyFailure: (url) => relay.failureOf(url),
    },
    launchArgs: [`--proxy-server=${proxy}`, "--proxy-bypass-list=<-loopback>"],
    close() {
      server.close();
      relay.agent.destroy();
      for (const socket of sockets) socket.destroy();
    },
  };
}

/** What it refuses or cannot reach gets no answer at all: the page must see a network error, not a response. */
class Relay {
  readonly agent = new http.Agent({ keepAlive: true });
  readonly #rules: OriginRules;
  readonly #route: Route;
  /** Why the newest connection to each origin failed. */
  readonly #failures = new Map<string | undefined, LoadFailure>();

  constructor(rules: OriginRules, route: Route) {
    this.#rules = rules;
    this.#route = route;
  }

  failureOf(url: string): LoadFailure | undefined {
    if (!/^(http|ws)s?:/.test(url) || !URL.canParse(url)) return undefined;
    return refuseUrl(this.#rules, url, "resource") ?? this.#failures.get(originOf(new URL(url)));
  }

  async forward(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const url = this.#allowed(request.url);
    if (url?.protocol !== "http:") return void response.destroy();
    const fail = (error: Error): undefined => {
      this.#noteFailure([url], error);
      response.destroy();
    };
    const outgoing = await this.#route
      .request(url, {
        method: request.method,
        path: pathOf(request),
        headers: endToEnd(request.rawHeaders),
        agent: this.agent,
        maxHeaderSize: LARGEST_HEADERS,
      })
      .catch(fail);
    if (!outgoing) return;
    outgoing.on("response", (answer) => {
      const refusal = this.#route.refusalIn(answer, url);
      if (refusal) return fail(refusal);
      this.#failures.delete(originOf(url));
      try {
        response.sendDate = false;
        response.writeHead(answer.statusCode ?? 502, answer.statusMessage, endToEnd(answer.rawHeaders)).flushHeaders();
        pipeline(answer, response, () => {});
      } catch {
        response.destroy();
      }
    });
    outgoing.on("error", (error) => {
      // A server may close an idle connection just as it is used again.
      const hasBody = "content-length" in request.headers || "transfer-encoding" in request.headers;
      if (response.destroyed) return;
      if (outgoing.reusedSocket && !hasBody && !response.headersSent) return void this.forward(request, response);
      fail(error);
    });
    if (response.destroyed) return void outgoing.destroy();
    response.on("close", () => response.writableFinished || outgoing.destroy());
    request.pipe(outgoing);
  }

  /** CONNECT names no scheme: browsers use it for https and for plain WebSockets. The first byte tells which. */
  tunnel(request: http.IncomingMessage, client: Duplex, head: Buffer): void {
    const [secure, plain] = ["https", "http"].map((scheme) => this.#allowed(`${scheme}://${request.url}`));
    const urls = [secure, plain].filter((url) => url !== undefined);
    this.#connect(urls, client, (server) => {
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      const begin = (first: Buffer): void => {
        if (first[0] === TLS_HANDSHAKE ? secure : plain) join(client, server, first);
        else client.destroy();
      };
      if (head.length > 0) begin(head);
      else client.once("data", begin).once("end", () => server.end());
    });
  }

  upgrade(request: http.IncomingMessage, client: Duplex, head: Buffer): void {
    const url = this.#allowed(request.url);
    this.#connect(url && /^(http|ws):$/.test(url.protocol) ? [url] : [], client, (server) => {
      const headers = request.rawHeaders.map((part, index) => (index % 2 ? `${part}\r\n` : `${part}: `)).join("");
      const opening = Buffer.from(`${request.method} ${pathOf(request)} HTTP/1.1\r\n${headers}\r\n`, "latin1");
      join(client, server, Buffer.concat([opening, head]));
    });
  }

  /** `urls` share a host and a port. With none, the client is hung up on. */
  #connect(urls: URL[], client: Duplex, connected: (server: net.Socket) => void): void {
    if (!urls[0]) return void client.destroy();
    const left = new AbortController();
    client.on("close", () => left.abort());
    const fail = (error: Error): void => {
      if (!left.signal.aborted) this.#noteFailure(urls, error);
      client.destroy();
    };
    this.#route.connect(urls[0], left.signal).then((server) => {
      for (const url of urls) this.#failures.delete(originOf(url));
      connected(server.on("error", fail).on("close", () => client.end()));
    }, fail);
  }

  #allowed(url = ""): URL | undefined {
    return refuseUrl(this.#rules, url, "resource") === undefined ? new URL(url) : undefined;
  }

  #noteFailure(urls: URL[], error: Error): void {
    if (this.#failures.size > MOST_FAILURES) this.#failures.clear();
    const code = errorCode(error) ?? "";
    const kind = error instanceof ProxyError ? "proxy" : (FAILURE_KINDS[code] ?? "other");
    const failure = { kind, message: messageOf(error) || code };
    const why = error instanceof RefusedError ? error.refusal : failure;
    for (const url of urls) this.#failures.set(originOf(url), why);
  }
}

/** As the browser wrote it: parsing it as a URL would escape it anew. */
function pathOf({ url = "" }: http.IncomingMessage): string {
  return url.replace(/^\w+:\/\/[^/?]*\/?/, "/");
}

function endToEnd(rawHeaders: string[]): string[] {
  return rawHeaders.filter((_, index) => !HOP_BY_HOP.test(rawHeaders[index - (index % 2)] ?? ""));
}

function join(client: Duplex, server: Duplex, first: Buffer): void {
  server.write(first);
  client.pipe(server).pipe(client);
}
