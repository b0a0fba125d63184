// Lists the tools and answers their calls: checked, bounded and audited. It knows no transport.
import type { CallToolResult, Tool as ListedTool } from "@modelcontextprotocol/sdk/types.js";
import { type ErrorData, SnaprefError } from "../../base/errors.ts";
import { isMap } from "../../base/plain-data.ts";
import { Redactor } from "../../base/secrets/redactor.ts";
import { cut, quote } from "../../base/text.ts";
import { Deadline } from "../../base/time/deadline.ts";
import type { FieldSchema } from "../../dsl/schema/fields.ts";
import { type JsonSchema, toJsonSchema } from "../../dsl/schema/json-schema.ts";
import { suggestion } from "../../dsl/schema/mistake.ts";
import { checkSessionName, isSessionName } from "../../sessions/store/name.ts";
import type { Connection } from "./connection.ts";
import { errorText, LONGEST_REPLY } from "./replies.ts";
import { SESSION_TOOLS } from "./session-tools.ts";
import type { Tool, ToolReply } from "./tool.ts";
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

const TOOLS = new Map([...VERB_TOOLS, ...SESSION_TOOLS].map((tool) => [`browser_${tool.name}`, tool]));
const IS_OF_TYPE: Record<NonNullable<FieldSchema["type"]>, (value: unknown, field: FieldSchema) => boolean> = {
  string: (value) => typeof value === "string",
  boolean: (value) => typeof value === "boolean",
  number: (value) => typeof value === "number",
  integer: (value, { minimum = -Infinity }) => Number.isInteger(value) && Number(value) >= minimum,
  array: (value) => Array.isArray(value) && value.length > 0,
  object: isMap,
};

/** Every client accepts these schemas: no unions, and one type for each field. */
function inputSchema({ fields, required, sessionless }: Tool): ListedTool["inputSchema"] {
  const plain = ({ additionalProperties: _closed, ...schema }: JsonSchema, { kind }: FieldSchema): JsonSchema =>
    kind === "target" || kind === "duration" ? { type: "string", ...schema } : schema;
  const properties = { ...fields, ...(!sessionless && { session: { type: "string" } as const }) };
  const schema = toJsonSchema({ properties, ...(required?.length && { required }) }, plain);
  return { type: "object", ...schema };
}

export function listTools(): ListedTool[] {
  return [...TOOLS].map(([name, tool]) => ({
    name,
    description: tool.description,
    inputSchema: inputSchema(tool),
    annotations: { readOnlyHint: tool.readOnly === true },
  }));
}

function checkArguments({ fields, required = [] }: Tool, args: Record<string, unknown>): void {
  const missing = required.find((name) => !(name in args));
  if (missing) throw new SnaprefError("usage", `the argument ${missing} is missing`);
  for (const [name, value] of Object.entries(args)) {
    const field = Object.hasOwn(fields, name) ? fields[name] : undefined;
    const hint = suggestion(name, [...Object.keys(fields), "session"]);
    if (!field) throw new SnaprefError("usage", `unknown argument ${quote(cut(name, 60))}`, { hint });
    if (field.type && !IS_OF_TYPE[field.type](value, field)) {
      const bound = field.type === "array" ? ", and not empty" : field.minimum ? `, from ${field.minimum} up` : "";
      throw new SnaprefError("usage", `${name} must be of type ${field.type}${bound}`);
    }
  }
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
    const { session: named, ...args } = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
    const session = named === "" ? undefined : named;
    const parent = new Deadline(Infinity);
    const cancel = (): void => parent.abort(new SnaprefError("timeout", "the call was cancelled"));
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    const reply = await this.#run(name, session, args, parent).catch((thrown: unknown): ToolReply => {
      const error = SnaprefError.from(thrown).toData();
      return { text: new Redactor().text(errorText(error)), error };
    });
    const { text, pictures = [], error, longest = LONGEST_REPLY } = reply;
    this.#audit({
      ts: new Date().toISOString(),
      tool: cut(name, 100),
      session: typeof session === "string" && isSessionName(session) ? session : null,
      allowed: error?.class !== "policy",
      ok: !error,
      detail: auditDetail(error),
    });
    const images = pictures.map((data) => ({ type: "image", mimeType: "image/png", data }) as const);
    return { content: [{ type: "text", text: cut(text, longest) }, ...images], ...(error && { isError: true }) };
  }

  async #run(name: string, named: unknown, args: Record<string, unknown>, parent: Deadline): Promise<ToolReply> {
    const tool = TOOLS.get(name);
    if (!tool) {
      const hint = "any verb that has no tool of its own runs as a step of browser_act";
      throw new SnaprefError("usage", `there is no tool named ${quote(cut(name, 100))}`, { hint });
    }
    if (named !== undefined && typeof named !== "string") throw new SnaprefError("usage", "session must be a name");
    const session = named === undefined ? undefined : checkSessionName(named);
    if (!tool.checksItself) checkArguments(tool, args);
    const connection = this.#connection;
    return tool.run(args, { connection, session, parent, line: () => connection.line(session, parent) });
  }
}
