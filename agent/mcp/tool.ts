import type { Deadline } from "../../base/time/deadline.ts";
import type { ErrorData } from "../../base/errors.ts";
import type { Fields } from "../../dsl/schema/fields.ts";
import type { SessionLine } from "../../sessions/export/export.ts";
import type { Connection } from "./connection.ts";

export interface ToolCall {
  connection: Connection;
  /** The named session, if the call gave one. */
  session: string | undefined;
  /** Ends when the call is cancelled. */
  parent: Deadline;
  /** The way to that session, or to the throwaway. */
  line: () => Promise<SessionLine>;
}

/** Already masked. */
export interface ToolReply {
  text: string;
  /** PNGs in base64. */
  pictures?: string[];
  /** Why the call failed. `text` says so too. */
  error?: ErrorData;
  /** In place of the usual bound on `text`. */
  longest?: number;
}

export interface Tool {
  /** Without `browser_`. */
  name: string;
  description: string;
  /** All but `session`. */
  fields: Fields;
  required?: readonly string[];
  readOnly?: boolean;
  /** It is about no session, and takes none. */
  sessionless?: boolean;
  /** It takes more than `fields` shows, and checks its arguments itself. */
  checksItself?: boolean;
  run(args: Record<string, unknown>, call: ToolCall): Promise<ToolReply>;
}
