// What the MCP server's tools and an embedding host's tools share: their schemas, arguments and results.
import { type Deadline, type ErrorData, isMap, SnaprefError, withoutUnset } from "../../base/index.ts";
import { coerceMap, type Fields, type FieldSchema, type JsonSchema, toJsonSchema, validate } from "../../dsl/index.ts";
import type { StepOutcome } from "../../sessions/index.ts";

/** In the shape of an MCP tool's result. */
export interface ToolResult {
  content: ({ type: "text"; text: string } | { type: "image"; mimeType: "image/png"; data: string })[];
  isError: boolean;
  /** For the host: the class and message of the first failure. */
  error?: Pick<ErrorData, "class" | "message">;
}

/** What a tool has to say, before it is bounded. It is already masked. */
export interface ToolReply {
  text: string;
  /** PNGs in base64. */
  pictures?: string[];
  /** Why the call failed. `text` says so too. */
  error?: ErrorData;
  /** The most characters that `text` may have, if not the usual number. */
  longest?: number;
}

export interface Tool<Context> {
  /** Without `browser_`. */
  name: string;
  description: string;
  fields: Fields;
  required?: readonly string[];
  readOnly?: boolean;
  /** It takes more than `fields` shows, and checks its arguments itself. */
  checksItself?: boolean;
  run(args: Record<string, unknown>, context: Context): Promise<ToolReply>;
}

/** A list of steps. Each is checked when it is read, and may also be a verb's bare name. */
export const STEPS_FIELD = { type: "array", description: "The steps, in order." } as const;

/** Every client accepts these schemas, because they have no unions and one type for each field. */
export function inputSchema(
  { fields, required }: Pick<Tool<never>, "fields" | "required">,
  { closed }: { closed: boolean },
): JsonSchema & { type: "object" } {
  const plain = ({ additionalProperties, ...schema }: JsonSchema, { kind, type, items }: FieldSchema): JsonSchema => ({
    ...((kind === "target" || kind === "duration") && { type: "string" }),
    ...schema,
    ...(type === "array" && !items && { items: { type: "object" } }),
    ...(closed && additionalProperties !== undefined && { additionalProperties }),
  });
  return {
    type: "object",
    ...toJsonSchema<FieldSchema>({ properties: fields, ...(required?.length && { required }) }, plain),
  };
}

/** A tool's arguments, checked. Some models send null for what they leave out. */
export function readArguments(
  { name, fields, required = [], checksItself }: Tool<never>,
  input: unknown,
): Record<string, unknown> {
  if (!isMap(input)) throw new SnaprefError("usage", `the arguments of browser_${name} must be an object`);
  const given = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
  if (checksItself) return given;
  const schema = { type: "object", properties: fields, required } as const;
  // A list of steps stays as it was written, for `readStep`.
  const args = { ...coerceMap(schema, given), ...withoutUnset({ steps: given.steps }) };
  validate(schema, args, { owner: `browser_${name}` });
  return args;
}

export function stepsIn({ steps }: Record<string, unknown>): unknown[] {
  if (Array.isArray(steps) && steps.length > 0) return steps;
  throw new SnaprefError("usage", "steps must be a list of steps, and not empty", {
    hint: 'such as [{"click": "button \\"Save\\""}]',
  });
}

/** Runs one call under a deadline that ends with `life`, or when the caller cancels it. */
export async function cancellable<T>(
  life: Deadline,
  signal: AbortSignal | undefined,
  work: (parent: Deadline) => Promise<T>,
): Promise<T> {
  const parent = life.child(Infinity);
  const stopListening = parent.endOn(signal, () => new SnaprefError("timeout", "the call was cancelled"));
  try {
    return await work(parent);
  } finally {
    stopListening();
    parent.dispose();
  }
}

export function toToolResult({ pictures = [], error }: ToolReply, text: string): ToolResult {
  const images = pictures.map((data) => ({ type: "image", mimeType: "image/png", data }) as const);
  return {
    content: [{ type: "text", text }, ...images],
    isError: error !== undefined,
    ...(error && { error: { class: error.class, message: error.message } }),
  };
}

/** A step with no value has only what says that it passed. */
export function hasValue({ output, result }: StepOutcome): boolean {
  return output.ok !== result.ok || Object.keys(output).some((key) => !["ok", "skipped", "element"].includes(key));
}

const MOST_REMARKS = 10;

/** The warnings and notices of a step or a playbook, as lines of a reply. */
export function remarkLines({ warnings = [], notices = [] }: { warnings?: string[]; notices?: string[] }): string[] {
  return [...warnings.slice(0, MOST_REMARKS).map((text) => `warning: ${text}`), ...notices.slice(0, MOST_REMARKS)];
}
