// What the MCP server's tools and an embedding host's tools share: their schemas, arguments and results.
import { cut, type Deadline, type ErrorData, isMap, SnaprefError, withoutUnset } from "../../base/index.ts";
import {
  argumentsFromModel,
  AS_JSON,
  hasFreeKeys,
  coerceMap,
  type Fields,
  type FieldSchema,
  type JsonSchema,
  toJsonSchema,
  validate,
} from "../../dsl/index.ts";
import type { StepOutcome } from "../../sessions/index.ts";

/** In the shape of an MCP tool's result. */
export interface ToolResult {
  content: ({ type: "text"; text: string } | { type: "image"; mimeType: "image/png" | "image/jpeg"; data: string })[];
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
  /** Its name starts with this word. By default `browser`. */
  family?: "test";
  /** The rest of its name. */
  name: string;
  description: string;
  fields: Fields;
  required?: readonly string[];
  readOnly?: boolean;
  /** It takes more than `fields` shows, and checks its arguments itself. */
  checksItself?: boolean;
  run(args: Record<string, unknown>, context: Context): Promise<ToolReply>;
}

export function fullName({ family, name }: Pick<Tool<never>, "family" | "name">): string {
  return `${family ?? "browser"}_${name}`;
}

/** A list of steps. Each is checked when it is read, and may also be a verb's bare name. */
export const STEPS_FIELD = { type: "array", description: "The steps, in order." } as const;

/**
 * A strict client closes every map to the keys that it lists, and Gemini refuses one that lists none. So a map of free
 * keys lists one, which can hold all of it.
 */
const FREE_MAP = {
  type: "object",
  properties: {
    [AS_JSON]: { type: "string", description: "All as JSON, if no other key is allowed." },
  },
} as const;

/** Every client accepts these schemas, because they have no unions and one type for each field. */
export function inputSchema(
  { fields, required }: Pick<Tool<never>, "fields" | "required">,
  { closed }: { closed: boolean },
): JsonSchema & { type: "object" } {
  // A number's range is left to the error that explains it: the model pays for a schema with every call.
  const plain = (
    { additionalProperties, minimum: _least, maximum: _most, ...schema }: JsonSchema,
    field: FieldSchema,
  ): JsonSchema => ({
    ...schema,
    type: field.type ?? "string",
    ...(field.type === "array" && !field.items && { items: FREE_MAP }),
    ...(hasFreeKeys(field) ? FREE_MAP : closed && additionalProperties !== undefined && { additionalProperties }),
  });
  const whole = { type: "object", properties: fields, ...(required?.length && { required }) } as const;
  return { ...toJsonSchema<FieldSchema>(whole, plain), type: "object" };
}

/** A tool's arguments, checked. Some models send null, "" or [] for what they leave out. */
export function readArguments(
  { fields, required = [], checksItself, ...tool }: Tool<never>,
  input: unknown,
): Record<string, unknown> {
  if (!isMap(input)) throw new SnaprefError("usage", `the arguments of ${fullName(tool)} must be an object`);
  const sent = Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
  if (checksItself) return sent;
  const given = argumentsFromModel(sent, fields, required);
  const schema = { type: "object", properties: fields, required } as const;
  // A list of steps stays as it was written, for `readStep`.
  const args = { ...coerceMap(schema, given), ...withoutUnset({ steps: given.steps }) };
  validate(schema, args, { owner: fullName(tool) });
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

/** Some clients refuse a result with a picture once it has a million characters. The rest is for its envelope. */
const LONGEST_WITH_PICTURES = 990_000;
const LONGEST_TEXT_WITH_PICTURES = 400_000;

export async function toToolResult({ pictures = [], error }: ToolReply, text: string): Promise<ToolResult> {
  return {
    content: pictures.length === 0 ? [{ type: "text", text }] : await withPictures(text, pictures),
    isError: error !== undefined,
    ...(error && { error: { class: error.class, message: error.message } }),
  };
}

async function withPictures(whole: string, pictures: string[]): Promise<ToolResult["content"]> {
  const { fitPictures } = await import("./pictures.ts");
  let text = whole;
  for (let kept = whole.length; JSON.stringify(text).length > LONGEST_TEXT_WITH_PICTURES;)
    text = cut(whole, (kept = Math.floor(kept * 0.8)));
  const fitted = fitPictures(pictures, LONGEST_WITH_PICTURES - JSON.stringify(text).length);
  return [
    { type: "text", text: [text, ...fitted.flatMap(({ remark }) => remark ?? [])].join("\n") },
    ...fitted.map(({ mimeType, data }) => ({ type: "image", mimeType, data }) as const),
  ];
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
