// Lists the tools and answers their calls: checked, bounded and audited. It knows no transport.
import type { CallToolResult, Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import { cut, Deadline, type ErrorData, quote, Redactor, SnaprefError } from "../../base/index.ts";
import { isEmptyArgument } from "../../dsl/index.ts";
import type { Project } from "../../project/index.ts";
import { checkSessionName, isSessionName } from "../../sessions/index.ts";
import { cancellable, fullName, inputSchema, readArguments, type ToolReply, toToolResult } from "../tools/tool.ts";
import type { Connection } from "./connection.ts";
import { Progress, type SendProgress } from "./progress.ts";
import { errorText, LONGEST_REPLY } from "./replies.ts";
import { SESSION_TOOLS } from "./session-tools.ts";
import type { McpTool, Waiting } from "./tool.ts";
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

interface CallOptions {
  signal?: AbortSignal;
  onProgress?: SendProgress;
}

const SESSION_FIELD = { session: { type: "string" } } as const;
/** A config that hangs must not keep the tools from being listed. */
const CONFIG_PATIENCE_MS = 10_000;

function listed(tool: McpTool, project: Project | undefined): ListedTool {
  const fields = { ...tool.fields, ...(!tool.sessionless && SESSION_FIELD) };
  return {
    name: fullName(tool),
    description: [tool.description, project && tool.describeFor?.(project)].filter(Boolean).join(" "),
    inputSchema: inputSchema({ ...tool, fields }, { closed: false }),
    annotations: { readOnlyHint: tool.readOnly === true },
  };
}

/** Only a refusal is quoted: any other message may repeat what was typed. */
function auditDetail(error: ErrorData | undefined): string {
  if (!error) return "done";
  return error.class === "policy" ? `policy: ${cut(new Redactor().text(error.message), 300)}` : error.class;
}

export class Toolbox {
  readonly #connection: Connection;
  readonly #audit: (line: AuditLine) => void;
  readonly #tools: Map<string, McpTool>;

  constructor(connection: Connection, audit: (line: AuditLine) => void, moreTools: McpTool[] = []) {
    this.#connection = connection;
    this.#audit = audit;
    this.#tools = new Map([...VERB_TOOLS, ...SESSION_TOOLS, ...moreTools].map((tool) => [fullName(tool), tool]));
  }

  /** A fault of the config is left for the first call to report. */
  async list(): Promise<ListedTool[]> {
    const project = await Deadline.run(CONFIG_PATIENCE_MS, "reading the config", (deadline) =>
      deadline.race(this.#connection.project()),
    ).catch(() => undefined);
    return [...this.#tools.values()].map((tool) => listed(tool, project));
  }

  /** Never throws: a failure is a result, which the model can read and act on. */
  async call(
    name: string,
    given: Record<string, unknown> = {},
    { signal, onProgress }: CallOptions = {},
  ): Promise<CallToolResult> {
    const { session: named, ...args } = given;
    const session = isEmptyArgument(named) ? undefined : named;
    const progress = new Progress(onProgress);
    const running = cancellable(new Deadline(Infinity), signal, (parent) =>
      this.#run(name, session, args, { parent, progress }),
    ).finally(() => progress.end());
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

  async #run(name: string, named: unknown, args: Record<string, unknown>, caller: Waiting): Promise<ToolReply> {
    const tool = this.#tools.get(name);
    if (!tool) {
      const lacksTests = name.startsWith("test_") && !this.#tools.has("test_run");
      const hint = lacksTests
        ? "the test_ tools need the server's flag --tools tests"
        : "any verb that has no tool of its own runs as a step of browser_act";
      throw new SnaprefError("usage", `there is no tool named ${quote(cut(name, 100))}`, { hint });
    }
    if (named !== undefined && typeof named !== "string") throw new SnaprefError("usage", "session must be a name");
    const session = named === undefined ? undefined : checkSessionName(named);

    const connection = this.#connection;
    return tool.run(readArguments(tool, args), {
      connection,
      session,
      ...caller,
      line: () => connection.line(session, caller),
    });
  }
}
