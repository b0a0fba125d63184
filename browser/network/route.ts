// How Node reaches a server, for `request` steps and for our own proxy: straight, or through the user's proxy.
import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import { errorCode, messageOf, SnaprefError } from "../../base/index.ts";
import { basicAuthorization } from "./http-access.ts";
import { hostOf, RefusedError } from "./origins.ts";
import { proxyOf, type UpstreamProxy } from "./proxy-settings.ts";

/** Node gives each address 250 ms by default, which a distant server misses. */
const PATIENT = { autoSelectFamilyAttemptTimeout: 2000, noDelay: true };
const PROXY_AUTHENTICATION_REQUIRED = 407;

export class ProxyError extends SnaprefError {
  constructor({ scheme, host, port }: UpstreamProxy, what: string) {
    super("transport", `the proxy ${scheme}://${host}:${port} ${what}`);
  }
}

const portOf = (url: URL): number => Number(url.port || (url.protocol === "https:" ? 443 : 80));
const speaksHttp = ({ scheme }: UpstreamProxy): boolean => scheme.startsWith("http");
const loginFor = ({ credentials }: UpstreamProxy): Record<string, string> =>
  credentials ? { "proxy-authorization": basicAuthorization(credentials) } : {};
const refusal = (proxy: UpstreamProxy, status: number | undefined): ProxyError =>
  new ProxyError(
    proxy,
    status === PROXY_AUTHENTICATION_REQUIRED
      ? `${proxy.credentials ? "refused the" : "asks for a"} username and password (status 407)`
      : `answered with status ${status}`,
  );

export interface RouteOptions {
  /** It may refuse a name's address. */
  lookup?: net.LookupFunction;
  proxy?: UpstreamProxy;
  /** Holds for an `https` proxy's own certificate too. */
  ignoresCertificates?: boolean;
}

export class Route {
  readonly #options: RouteOptions;

  constructor(options: RouteOptions) {
    this.#options = options;
  }

  /** A connection to the host and port of `url`. */
  async connect(url: URL, signal?: AbortSignal): Promise<net.Socket> {
    const proxy = proxyOf(this.#options.proxy, url);
    if (!proxy) return opened(net.connect({ ...this.#placeOf(url), signal }), "connect");
    const socket = await this.#reach(proxy, url, signal);
    try {
      await (speaksHttp(proxy) ? openTunnel(socket, proxy, url) : openSocks(socket, proxy, url));
      return socket;
    } catch (error) {
      socket.destroy();
      throw error instanceof ProxyError ? error : new ProxyError(proxy, `refused: ${messageOf(error)}`);
    }
  }

  /** Begins a request. `path` is as it should be sent, and `agent` serves only when no proxy is in the way. */
  async request(url: URL, options: http.RequestOptions & { path: string }): Promise<http.ClientRequest> {
    const { ignoresCertificates } = this.#options;
    const proxy = proxyOf(this.#options.proxy, url);
    const isSecure = url.protocol === "https:";
    const lenient = ignoresCertificates ? { rejectUnauthorized: false } : {};
    const { request } = isSecure ? await import("node:https") : http;
    if (!proxy) return request({ ...this.#placeOf(url), ...lenient, ...options });

    // An HTTP proxy takes plain requests as they are, and often allows tunnels only to port 443.
    const isHandedOver = !isSecure && speaksHttp(proxy);
    const plain = await (isHandedOver ? this.#reach(proxy, url, options.signal) : this.connect(url, options.signal));
    const socket = isSecure ? await secured(plain, hostOf(url), ignoresCertificates) : plain;
    const through = {
      ...options,
      host: hostOf(url),
      port: portOf(url),
      agent: undefined,
      createConnection: () => socket,
    };
    if (!isHandedOver) return request({ ...through, defaultPort: isSecure ? 443 : 80 });
    const { headers } = options;
    const sent = request({
      ...through,
      defaultPort: 80,
      path: url.origin + options.path,
      headers: Array.isArray(headers)
        ? [...(headers as string[]), ...Object.entries(loginFor(proxy)).flat()]
        : { ...(headers as http.OutgoingHttpHeaders), ...loginFor(proxy) },
    });
    return sent;
  }

  /** The error for an answer that is the proxy's own refusal. */
  refusalIn({ statusCode }: http.IncomingMessage, url: URL): ProxyError | undefined {
    const proxy = proxyOf(this.#options.proxy, url);
    return proxy && statusCode === PROXY_AUTHENTICATION_REQUIRED ? refusal(proxy, statusCode) : undefined;
  }

  #placeOf(url: URL): net.TcpNetConnectOpts {
    return { host: hostOf(url), port: portOf(url), lookup: this.#options.lookup, ...PATIENT };
  }

  async #reach(proxy: UpstreamProxy, url: URL, signal: AbortSignal | undefined): Promise<net.Socket> {
    const { lookup, ignoresCertificates } = this.#options;
    // The proxy resolves the name, and may know names that we do not. One that leads to a refused address here is refused.
    if (lookup && !net.isIP(hostOf(url))) {
      const problem = await new Promise((resolve) => lookup(hostOf(url), { all: true }, resolve));
      if (problem instanceof RefusedError) throw problem;
    }
    try {
      const socket = await opened(net.connect({ host: proxy.host, port: proxy.port, signal, ...PATIENT }), "connect");
      return proxy.scheme === "https" ? await secured(socket, proxy.host, ignoresCertificates) : socket;
    } catch (error) {
      throw new ProxyError(proxy, `cannot be reached: ${messageOf(error) || errorCode(error)}`);
    }
  }
}

/** An error between now and its use must not end the process. */
async function opened(socket: net.Socket, event: string): Promise<net.Socket> {
  await once(
    socket.on("error", () => {}),
    event,
  );
  return socket;
}

async function secured(socket: net.Socket, host: string, ignoresCertificates = false): Promise<net.Socket> {
  const { connect } = await import("node:tls");
  const names = { host, servername: net.isIP(host) ? undefined : host };
  const secure = connect({ socket, ...names, ...(ignoresCertificates && { rejectUnauthorized: false }) });
  return opened(secure, "secureConnect");
}

async function openTunnel(socket: net.Socket, proxy: UpstreamProxy, url: URL): Promise<void> {
  const path = `${url.hostname}:${portOf(url)}`;
  const headers = { host: path, connection: "keep-alive", ...loginFor(proxy) };
  const asking = http.request({ method: "CONNECT", path, headers, createConnection: () => socket }).end();
  const [{ statusCode }] = (await once(asking, "connect")) as [http.IncomingMessage];
  if (statusCode !== 200) throw refusal(proxy, statusCode);
}

async function openSocks(socket: net.Socket, proxy: UpstreamProxy, url: URL): Promise<void> {
  // Once bundled, a CommonJS package has only its default export.
  const { SocksClient } = (await import("socks")).default;
  const { host, port, scheme, credentials } = proxy;
  await SocksClient.createConnection({
    command: "connect",
    existing_socket: socket,
    proxy: {
      host,
      port,
      type: scheme === "socks4" ? 4 : 5,
      userId: credentials?.username,
      password: credentials?.password,
    },
    destination: { host: hostOf(url), port: portOf(url) },
  });
}
