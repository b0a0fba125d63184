// The door of `snapref ui`. Whoever gets through can run playbooks and change them, so each request must prove itself.
import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";
import { LOCAL_HOST, listenOnLoopback, sendFile, servedPath } from "../../project/index.ts";
import { SOCKET_PATH } from "../protocol.ts";
import { PAGE_POLICY, pageFile } from "./page.ts";
import { FILES_PATH } from "./run-folders.ts";

/** The largest message is a playbook that is saved. */
const MOST_MESSAGE_BYTES = 16 * 1024 * 1024;
const SHOWN_IN_PLACE = /\.(png|jpe?g|gif|webp|mp4|webm)$/i;
const NO_TOKEN = "Open the address that snapref ui printed. It holds a token, which is new each time.\n";
/** The token is in the address, so no other site may be told of it. */
const ALWAYS = { "referrer-policy": "no-referrer", "x-content-type-options": "nosniff", "cache-control": "no-store" };

export interface Door {
  /** With the token. */
  url: string;
  close(): Promise<void>;
}

export interface DoorOptions {
  /** By default, a free one. */
  port: number | undefined;
  /** The folder that holds the files of every run. */
  files: string;
  onPage: (socket: WebSocket) => unknown;
}

/** What is asked for after the token. Undefined if the request must be refused. */
function admitted(
  { headers: { host = "", origin }, url = "" }: http.IncomingMessage,
  token: string,
): string | undefined {
  // The port is not compared, because a tunnel may bring it to another one.
  if (!LOCAL_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`)) return undefined;
  const [, given = "", rest = ""] = /^\/([^/?]*)([^?]*)/.exec(url) ?? [];
  const [one, other] = [Buffer.from(given), Buffer.from(token)];
  return one.length === other.length && timingSafeEqual(one, other) ? rest : undefined;
}

export async function openDoor({ port, files, onPage }: DoorOptions): Promise<Door> {
  const token = randomBytes(18).toString("base64url");

  async function answer(request: http.IncomingMessage, response: http.ServerResponse): Promise<void> {
    const plain = (status: number, text = `${http.STATUS_CODES[status]}\n`, more = {}): void =>
      void response.writeHead(status, { ...ALWAYS, "content-type": "text/plain", ...more }).end(text);
    const name = admitted(request, token);
    if (name === undefined) return plain(403, NO_TOKEN);
    if (request.method !== "GET" && request.method !== "HEAD") return plain(405, undefined, { allow: "GET, HEAD" });
    if (name === "") return plain(302, undefined, { location: `/${token}/` });
    const own = pageFile(name.slice(1));
    if (own)
      return plain(200, own.text, {
        "content-type": `${own.type}; charset=utf-8`,
        "content-security-policy": PAGE_POLICY,
      });
    const file = name.startsWith(`/${FILES_PATH}`) && servedPath(files, name.slice(FILES_PATH.length));
    // A test's download is the application's text. Opened as a page or a script here, it could use the token.
    const asData = { "content-type": "application/octet-stream", "content-disposition": "attachment" };
    const headers = { ...ALWAYS, "content-security-policy": "sandbox", ...(!SHOWN_IN_PLACE.test(name) && asData) };
    if (!file || !(await sendFile(file, request, response, headers))) plain(404);
  }

  const sockets = new WebSocketServer({ noServer: true, maxPayload: MOST_MESSAGE_BYTES });
  const server = http.createServer(
    (request, response) => void answer(request, response).catch(() => response.destroy()),
  );
  server.on("upgrade", (request, socket, head) => {
    socket.on("error", () => {});
    if (admitted(request, token) === `/${SOCKET_PATH}`) sockets.handleUpgrade(request, socket, head, onPage);
    else socket.end("HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n");
  });
  await listenOnLoopback(server, port, "leave --port out to get a free one");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
