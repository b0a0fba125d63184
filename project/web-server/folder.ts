import { once } from "node:events";
import { createReadStream, realpathSync, statSync } from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { pipeline } from "node:stream/promises";
import { lookup } from "mrmime";
import { EnvironmentError, errorCode, isInside, messageOf } from "../../base/index.ts";
import type { FolderServer } from "../config/types.ts";
import type { WebServer } from "./start.ts";

/** Any other Host header means that another site has pointed its own name at this machine (DNS rebinding). */
export const LOCAL_HOST: RegExp = /^(127\.0\.0\.1|([\w-]+\.)*localhost)(:\d+)?$/i;

/** The real path of what a URL path names in `root`. Dot-files, and links that lead out of it, do not exist. */
export function servedPath(root: string, pathname: string): string | undefined {
  try {
    const names = decodeURIComponent(pathname).split(/[/\\]/);
    if (names.some((name) => name.startsWith(".") && name !== ".well-known")) return undefined;
    const file = realpathSync(path.join(root, ...names));
    return isInside(realpathSync(root), file) ? file : undefined;
  } catch {
    return undefined;
  }
}

function contentType(file: string): string {
  const type = lookup(file) ?? "application/octet-stream";
  return /^text\/|[/+](json|xml)$/.test(type) ? `${type}; charset=utf-8` : type;
}

/** One `bytes=a-b` range, which media elements need for seeking. */
function wantedRange(header: string | undefined, size: number): { start: number; end: number } | undefined {
  const [, from, to] = /^bytes=(\d+)-(\d*)$/.exec(header ?? "") ?? [];
  const range = { start: Number(from), end: Math.min(to ? Number(to) : Infinity, size - 1) };
  return range.start <= range.end ? range : undefined;
}

/** False, with nothing sent, if it is no regular file. */
export async function sendFile(
  file: string,
  request: http.IncomingMessage,
  response: http.ServerResponse,
  headers: http.OutgoingHttpHeaders = {},
): Promise<boolean> {
  const stats = statSync(file);
  if (!stats.isFile()) return false;
  const range = wantedRange(request.headers.range, stats.size);
  response.writeHead(range ? 206 : 200, {
    "content-type": contentType(file),
    "content-length": range ? range.end - range.start + 1 : stats.size,
    "accept-ranges": "bytes",
    "cache-control": "no-cache",
    ...(range && { "content-range": `bytes ${range.start}-${range.end}/${stats.size}` }),
    ...headers,
  });
  await pipeline(createReadStream(file, range), response);
  return true;
}

async function answer(site: FolderServer, request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
  const plain = (status: number, headers: http.OutgoingHttpHeaders = {}): void =>
    void response.writeHead(status, { "content-type": "text/plain", ...headers }).end(http.STATUS_CODES[status]);
  if (!LOCAL_HOST.test(request.headers.host ?? "")) return plain(403);
  if (request.method !== "GET" && request.method !== "HEAD") return plain(405, { allow: "GET, HEAD" });

  const { pathname, search } = new URL(`http://folder/${request.url?.replace(/^[/\\]+/, "")}`);
  const isPage = request.headers.accept?.includes("text/html");
  const file =
    servedPath(site.folder, pathname.endsWith("/") ? `${pathname}index.html` : pathname) ??
    servedPath(site.folder, `${pathname}.html`) ??
    (site.fallback && isPage ? servedPath(site.folder, site.fallback) : undefined);
  // Browsers ask for /favicon.ico by themselves, and a 404 for it would be listed with every failure.
  if (!file) return plain(pathname === "/favicon.ico" ? 204 : 404);
  if (statSync(file).isDirectory()) return plain(302, { location: `${pathname.replace(/^\/+/, "/")}/${search}` });
  if (!(await sendFile(file, request, response))) plain(404);
}

/** `hint` says how to get past a port that is taken. */
export async function listenOnLoopback(server: http.Server, port: number | undefined, hint: string): Promise<void> {
  try {
    await once(server.listen(port ?? 0, "127.0.0.1"), "listening");
  } catch (error) {
    const reason = errorCode(error) === "EADDRINUSE" ? "it is in use" : messageOf(error);
    throw new EnvironmentError(`cannot serve on port ${port}: ${reason}`, hint);
  }
}

/** Serves a folder of static files on the loopback address. */
export async function serveFolder(site: FolderServer): Promise<WebServer> {
  if (!statSync(site.folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new EnvironmentError(
      `the webServer folder ${site.folder} does not exist`,
      "build the application first, or correct webServer.folder",
    );
  }
  const server = http.createServer((request, response) => {
    answer(site, request, response).catch(() => response.destroy());
  });
  await listenOnLoopback(server, site.port, "leave webServer.port out to get a free one");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    folder: site.folder,
    stop: async () => server.close().closeAllConnections(),
  };
}
