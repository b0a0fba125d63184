import type { Deadline, Redactor } from "../../base/index.ts";
import type { CommandServer, FolderServer } from "../config/types.ts";

export interface WebServer {
  url: string;
  /** The folder, when static files are served. */
  folder?: string;
  /** It was running already, and is left running. */
  reused?: boolean;
  /** How it ended, if it has ended by itself. */
  crash?: () => string | undefined;
  stop(): Promise<void>;
}

/** Starts the config's servers in order, as one may need another. If one fails, none is left running. */
export async function startWebServers(
  wanted: (CommandServer | FolderServer)[],
  deadline: Deadline,
  redactor: Redactor,
): Promise<WebServer[]> {
  const servers: WebServer[] = [];
  try {
    for (const server of wanted) {
      if ("folder" in server) servers.push(await (await import("./folder.ts")).serveFolder(server));
      else servers.push(await (await import("./command.ts")).startCommand(server, deadline, redactor));
    }
    return servers;
  } catch (error) {
    await Promise.all(servers.map((server) => server.stop()));
    throw error;
  }
}
