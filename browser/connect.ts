// The two ways to reach a browser. This is where a driver is chosen.
import type { Connection } from "./cdp/connection.ts";
import { connectOverPipe, connectToEndpoint } from "./cdp/transports.ts";
import type { BrowserProcess } from "./launch/launch.ts";
import { Browser } from "./model/browser.ts";

/** A browser that we launched, on its pipe. Disconnecting from it ends it. */
export function browserOnPipe(process: BrowserProcess): Promise<Browser> {
  return attach(connectOverPipe(process.pipe), false);
}

/** `endpoint` is a browser's WebSocket URL, or its `http://host:port`. A `remote` one may not share our files. */
export async function browserAt(endpoint: string, { remote = false }: { remote?: boolean } = {}): Promise<Browser> {
  return attach(await connectToEndpoint(endpoint), remote);
}

async function attach(connection: Connection, remote: boolean): Promise<Browser> {
  try {
    return await Browser.attach(connection, { remote });
  } catch (error) {
    connection.close();
    throw error;
  }
}
