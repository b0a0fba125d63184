import type { Deadline } from "../../base/index.ts";
import type { SessionLine } from "../../sessions/index.ts";
import type { Tool } from "../tools/tool.ts";
import type { Connection } from "./connection.ts";

export interface ToolCall {
  connection: Connection;
  /** The named session, if the call gave one. */
  session: string | undefined;
  /** Ends when the call is cancelled. */
  parent: Deadline;
  /** Connects to that session, or to the throwaway one if the call named none. */
  line: () => Promise<SessionLine>;
}

/** `fields` leaves out `session`, which every tool takes unless it is `sessionless`. */
export type McpTool = Tool<ToolCall> & { sessionless?: boolean };
