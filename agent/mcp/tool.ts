import type { Deadline } from "../../base/index.ts";
import type { Project } from "../../project/index.ts";
import type { SessionLine } from "../../sessions/index.ts";
import type { Tool } from "../tools/tool.ts";
import type { Connection } from "./connection.ts";
import type { Progress } from "./progress.ts";

/** A client that waits for the answer to one call. */
export interface Waiting {
  /** Ends when the call is cancelled. */
  parent: Deadline;
  progress: Progress;
}

export interface ToolCall extends Waiting {
  connection: Connection;
  /** The named session, if the call gave one. */
  session: string | undefined;
  /** Connects to that session, or to the throwaway one if the call named none. */
  line: () => Promise<SessionLine>;
}

export interface McpTool extends Tool<ToolCall> {
  /** `fields` leaves out `session`, which every other tool takes. */
  sessionless?: boolean;
  /** What the project's config adds to its description. */
  describeFor?(project: Project): string | undefined;
}
