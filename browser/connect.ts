// The ways to reach a browser. This is where a driver is chosen.
import { Deadline } from "../base/index.ts";
import { CdpBrowser } from "./cdp/browser.ts";
import type { Connection } from "./cdp/connection.ts";
import { connectOverPipe, connectToEndpoint } from "./cdp/transports.ts";
import type { BrowserProcess } from "./launch/launch.ts";
import { Browser } from "./model/browser.ts";

const CONNECT_TIMEOUT_MS = 60_000;

/** A browser that we launched, on its pipe. Disconnecting from it ends it. */
export function browserOnPipe(process: Pick<BrowserProcess, "pipe">): Promise<Browser> {
  return attach(connectOverPipe(process.pipe), false);
}

/** `endpoint` is a browser's WebSocket URL, or its `http://host:port`. It may not share our files. */
export async function browserAt(endpoint: string): Promise<Browser> {
  return attach(await connectToEndpoint(endpoint), true);
}

/** A browser that we launched, by whichever way it offers. */
export function connectTo(launched: BrowserProcess): Promise<Browser> {
  return launched.name === "firefox" ? firefoxAt(launched.endpoint ?? "") : browserOnPipe(launched);
}

/** A Firefox that we launched. It cannot be connected to again. */
function firefoxAt(endpoint: string): Promise<Browser> {
  return Deadline.run(CONNECT_TIMEOUT_MS, "connecting to the browser", async () => {
    const { BidiBrowser } = await import("./bidi/browser.ts");
    return new Browser(await BidiBrowser.at(endpoint));
  });
}

async function attach(connection: Connection, remote: boolean): Promise<Browser> {
  try {
    const attaching = (): Promise<CdpBrowser> => CdpBrowser.attach(connection, remote);
    return new Browser(await Deadline.run(CONNECT_TIMEOUT_MS, "connecting to the browser", attaching));
  } catch (error) {
    connection.close();
    throw error;
  }
}
