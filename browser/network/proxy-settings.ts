import { unescape } from "node:querystring";
import { listOf, SnaprefError } from "../../base/index.ts";
import type { Credentials } from "../driver/network.ts";
import { hostOf, listsUrl, normalOrigins } from "./origins.ts";

export interface ProxySettings {
  server: string;
  username?: string;
  password?: string;
  /** Hosts and origins that are reached without it. */
  bypass?: string | string[];
}

/** A user's own proxy, as plain data. */
export interface UpstreamProxy {
  scheme: string;
  host: string;
  port: number;
  credentials?: Credentials;
  bypass: string[];
}

const PORTS: Record<string, number> = { http: 80, https: 443, socks: 1080, socks4: 1080, socks5: 1080, socks5h: 1080 };

/** Throws a `usage` error, which does not repeat the URL, since a faulty one may show its password. */
export function readProxy(written: string | ProxySettings): UpstreamProxy {
  const { server, username, password, bypass }: ProxySettings =
    typeof written === "string" ? { server: written } : written;
  const address = server.includes("://") ? server : `http://${server}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const scheme = url?.protocol.slice(0, -1) ?? "";
  const defaultPort = PORTS[scheme];
  if (!url?.hostname || typeof defaultPort !== "number" || url.pathname.length > 1 || url.search || url.hash) {
    throw new SnaprefError("usage", "the proxy is not an http, https, socks4 or socks5 address", {
      hint: "write it like http://proxy.example.com:3128, or as { server, username, password }",
    });
  }
  const credentials = { username: username ?? unescape(url.username), password: password ?? unescape(url.password) };
  // As in NO_PROXY, a list may be one text with commas, and `.example.com` means that host's subdomains.
  const hosts = listOf(bypass).flatMap((text) => text.match(/[^,\s]+/g) ?? []);
  return {
    scheme,
    host: hostOf(url),
    port: Number(url.port || defaultPort),
    ...((credentials.username || credentials.password) && { credentials }),
    bypass: normalOrigins(hosts.map((host) => host.replace(/^\*?\./, ""))),
  };
}

/** The proxy that carries a request to `url`, if any does. */
export function proxyOf(proxy: UpstreamProxy | undefined, url: URL): UpstreamProxy | undefined {
  return proxy && !listsUrl(proxy.bypass, url.href) ? proxy : undefined;
}
