import type { Readable, Writable } from "node:stream";
import type CDP from "chrome-remote-interface";
import { EnvironmentError, messageOf, type SnaprefError } from "../../base/index.ts";
import { connectionLost } from "../driver/session.ts";
import { Connection, type CdpEvent, type Transport } from "./connection.ts";
import { callError } from "./session.ts";

const CONNECT_TIMEOUT_MS = 30_000;

interface Reply {
  id: number;
  result?: unknown;
  error?: { message: string; data?: string };
}

const refusal = (method: string, { message, data }: NonNullable<Reply["error"]>): SnaprefError =>
  callError(method, data ? `${message} (${data})` : message);

/** Chrome's `--remote-debugging-pipe`: JSON messages, each ended by a zero byte. */
function pipeTransport({ input, output }: { input: Writable; output: Readable }): Transport {
  const waiting = new Map<number, (reply: Reply) => void>();
  let lastId = 0;
  return {
    call: (method, params, sessionId) =>
      new Promise((resolve, reject) => {
        waiting.set(++lastId, ({ result, error }) => (error ? reject(refusal(method, error)) : resolve(result)));
        input.write(`${JSON.stringify({ id: lastId, method, params, sessionId })}\0`);
      }),
    listen(listener) {
      let partial = "";
      output.setEncoding("utf8").on("data", (chunk: string) => {
        const texts = chunk.split("\0");
        texts[0] = partial + texts[0];
        partial = texts.pop() ?? "";
        for (const text of texts) {
          const message = JSON.parse(text) as Reply | CdpEvent;
          if ("id" in message) {
            waiting.get(message.id)?.(message);
            waiting.delete(message.id);
          } else listener.event(message);
        }
      });
      output.resume();
      for (const stream of [input, output]) stream.on("error", () => listener.closed());
      output.on("close", () => listener.closed());
      // The browser may have died between its launch and now.
      if (output.destroyed) listener.closed();
    },
    close: () => void input.end(),
  };
}

/** The WebSocket URL behind an `http://host:port` debugging address. */
async function socketUrl(address: string): Promise<string> {
  if (/^wss?:/i.test(address)) return address;
  const url = new URL(address);
  url.pathname = `${url.pathname.replace(/\/$/, "")}/json/version`;
  const response = await fetch(url, { signal: AbortSignal.timeout(CONNECT_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`it answered with status ${response.status}`);
  const version: unknown = await response.json().catch(() => undefined);
  if (version instanceof Object && "webSocketDebuggerUrl" in version) return String(version.webSocketDebuggerUrl);
  throw new Error("what answered there is not a browser's debugging port");
}

/**
 * Chrome answers status 500 when it is called by a host name, such as a Compose or Kubernetes service's, so then it is
 * called by its IP address. The name goes first, as a proxy before the browser may need it.
 */
async function byNameOrAddress<T>(address: string, open: (address: string) => Promise<T>): Promise<T> {
  try {
    return await open(address);
  } catch (error) {
    if (!/^(http|ws):/i.test(address) || !messageOf(error).endsWith(" 500")) throw error;
    const url = new URL(address);
    const { lookup } = await import("node:dns/promises");
    const found = await lookup(url.hostname, 4).catch(() => lookup(url.hostname));
    url.hostname = found.family === 6 ? `[${found.address}]` : found.address;
    return open(url.href);
  }
}

type RawSend = (
  method: string,
  params: object,
  sessionId: string | undefined,
  done: (failed: unknown, response: unknown) => void,
) => void;

export async function socketTransport(address: string): Promise<Transport> {
  const { default: connect } = await import("chrome-remote-interface");
  let client: CDP.Client;
  let timer: NodeJS.Timeout | undefined;
  try {
    // An empty protocol saves fetching it and building a method for each of its commands.
    const protocol = { version: { major: "1", minor: "3" }, domains: [] };
    const silence = new Promise<never>(
      (_, reject) => (timer = setTimeout(reject, CONNECT_TIMEOUT_MS, new Error("it did not answer"))),
    );
    const open = async (place: string): Promise<CDP.Client> => connect({ target: await socketUrl(place), protocol });
    client = await Promise.race([silence, byNameOrAddress(address, open)]);
  } catch (error) {
    const place = URL.canParse(address) ? new URL(address).host : address;
    const reason = messageOf(error instanceof Error && error.cause ? error.cause : error);
    throw new EnvironmentError(
      `cannot connect to the browser at ${place}: ${reason}`,
      "a CDP address looks like http://host:9222 or ws://host:9222/devtools/browser/ID",
    );
  } finally {
    clearTimeout(timer);
  }
  const send = client.send.bind(client) as RawSend;
  let closed = (): void => {};
  return {
    call: (method, params, sessionId) =>
      new Promise((resolve, reject) => {
        send(method, params, sessionId, (failed, response) => {
          if (!failed) return resolve(response);
          if (!(failed instanceof Error)) return reject(refusal(method, response as NonNullable<Reply["error"]>));
          // A write can fail before the socket says that it has closed; whoever gets the error must see it ended.
          closed();
          reject(connectionLost());
        });
      }),
    listen(listener) {
      client.on("event", (event) => listener.event(event));
      closed = () => listener.closed();
      client.on("disconnect", closed);
    },
    close: () => void client.close().catch(() => {}),
  };
}

export function connectOverPipe(pipe: { input: Writable; output: Readable }): Connection {
  return new Connection(pipeTransport(pipe));
}

/** `address` is a browser's WebSocket URL, or its `http://host:port`. */
export async function connectToEndpoint(address: string): Promise<Connection> {
  return new Connection(await socketTransport(address));
}
