// Lists the tools and answers their calls: checked, bounded and audited. It knows no transport.
import type { CallToolResult, Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import { cut, Deadline, type ErrorData, quote, Redactor, SnaprefError } from "../../base/index.ts";
import { isEmptyArgument } from "../../dsl/index.ts";
import { checkSessionName, isSessionName } from "../../sessions/index.ts";
import { cancellable, inputSchema, readArguments, type ToolReply, toToolResult } from "../tools/tool.ts";
import type { Connection } from "./connection.ts";
import { errorText, LONGEST_REPLY } from "./replies.ts";
import { SESSION_TOOLS } from "./session-tools.ts";
import { VERB_TOOLS } from "./verb-tools.ts";

export interface AuditLine {
  ts: string;
  tool: string;
  /** Null for the throwaway. */
  session: string | null;
  allowed: boolean;
  ok: boolean;
  detail: string;
}

const SESSION_FIELD = { session: { type: "string" } } as const;
const TOOLS = new Map([...VERB_TOOLS, ...SESSION_TOOLS].map((tool) => [`browser_${tool.name}`, tool]));
export function listTools(): ListedTool[] {
  return [...TOOLS].map(([name, tool]) => ({
    name,
    description: tool.description,
    inputSchema: inputSchema(
      { ...tool, fields: { ...tool.fields, ...(!tool.sessionless && SESSION_FIELD) } },
      { closed: false },
    ),
    annotations: { readOnlyHint: tool.readOnly === true },
  }));
}

/** Only a refusal is quoted: any other message may repeat what was typed. */
function auditDetail(error: ErrorData | undefined): string {
  if (!error) return "done";
  return error.class === "policy" ? `policy: ${cut(new Redactor().text(error.message), 300)}` : error.class;
}

export class Toolbox {
  readonly #connection: Connection;
  readonly #audit: (line: AuditLine) => void;

  constructor(connection: Connection, audit: (line: AuditLine) => void) {
    this.#connection = connection;
    this.#audit = audit;
  }

  /** Never throws: a failure is a result, which the model can read and act on. */
  async call(name: string, given: Record<string, unknown> = {}, signal?: AbortSignal): Promise<CallToolResult> {
    const { session: named, ...args } = given;
    const session = isEmptyArgument(named) ? undefined : named;
    const running = cancellable(new Deadline(Infinity), signal, (parent) => this.#run(name, session, args, parent));
    const reply = await running.catch((thrown: unknown): ToolReply => {
      const error = SnaprefError.from(thrown).toData();
      return { text: new Redactor().text(errorText(error)), error };
    });
    const { text, error, longest = LONGEST_REPLY } = reply;
    this.#audit({
      ts: new Date().toISOString(),
      tool: cut(name, 100),
      session: typeof session === "string" && isSessionName(session) ? session : null,
      allowed: error?.class !== "policy",
      ok: !error,
      detail: auditDetail(error),
    });
    const { content, isError } = await toToolResult(reply, cut(text, longest));
    return { content, ...(isError && { isError }) };
  }

  async #run(name: string, named: unknown, args: Record<string, unknown>, parent: Deadline): Promise<ToolReply> {
    const tool = TOOLS.get(name);
    if (!tool) {
      const hint = "any verb that has no tool of its own runs as a step of browser_act";
      throw new SnaprefError("usage", `there is no tool named ${quote(cut(name, 100))}`, { hint });
    }
    if (named !== undefined && typeof named !== "string") throw new SnaprefError("usage", "session must be a name");
    const session = named === undefined ? undefined : checkSessionName(named);

    const connection = this.#connection;
    return tool.run(readArguments(tool, args), {
      connection,
      session,
      parent,
      line: () => connection.line(session, parent),
    });
  }
}
