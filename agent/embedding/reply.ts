// Runs a tool's steps, and says what came of them in words for a model.
import { describeError, type ErrorData } from "../../base/errors.ts";
import type { Call, CallHooks } from "../../dsl/engine/call.ts";
import { invoke } from "../../dsl/engine/run-steps.ts";
import type { Step } from "../../dsl/playbook/playbook.ts";
import { watchChanges } from "../../sessions/operations/changes.ts";
import type { StepOutcome } from "../../sessions/client/protocol.ts";
import { stepOutcome, takePicture } from "../../sessions/operations/step-outcome.ts";

/** In the shape of an MCP tool's result. */
export interface ToolResult {
  content: ({ type: "text"; text: string } | { type: "image"; mimeType: "image/png"; data: string })[];
  isError: boolean;
  /** For the host: the class and message of the first failure. */
  error?: Pick<ErrorData, "class" | "message">;
}

/** A reply before it is bounded. */
export interface Reply {
  lines: string[];
  picture?: string;
  error?: ErrorData;
}

/** Runs steps in order, up to the first that fails. `show` gives the line of one that passed. */
export async function runSteps(
  steps: readonly Step[],
  call: Call,
  show: (outcome: StepOutcome, hasValue: boolean) => string,
): Promise<Reply & { changes: string[]; acted: boolean }> {
  const { session, parent, settings } = call;
  let changes: (() => Promise<string[]>) | undefined;
  const hooks: CallHooks = {
    ...call.hooks,
    async before(ready) {
      await call.hooks.before?.(ready);
      if (ready.grant === "drive") changes ??= await watchChanges(() => session.contexts.get(undefined), parent);
    },
  };
  const reply: Reply = { lines: [] };
  for (const step of steps) {
    const outcome = await invoke(step, { ...call, hooks });
    const shown = takePicture(stepOutcome(outcome, call), settings);
    const { error, title } = shown.result;
    reply.picture = shown.picture ?? reply.picture;
    reply.error ??= error;
    reply.lines.push(error ? `failed ${title}` : show(shown, outcome.value !== undefined));
    if (error && (step.on_error !== "continue" || parent.reason)) break;
  }
  return { ...reply, changes: (await changes?.()) ?? [], acted: changes !== undefined };
}

/** The error comes first, so that no cut can hide it. */
export function toToolResult({ lines, picture, error }: Reply, maxBytes: number): ToolResult {
  const failure = error ? [`${error.class}: ${describeError(error)}`] : [];
  return {
    content: [
      { type: "text", text: withinBytes([...failure, ...lines].join("\n"), maxBytes) },
      ...(picture === undefined ? [] : [{ type: "image", mimeType: "image/png", data: picture } as const]),
    ],
    isError: error !== undefined,
    ...(error && { error: { class: error.class, message: error.message } }),
  };
}

const ROOM_FOR_ENDING = 32;

/** Cuts after a whole line where that loses little, so that no ref is shown in part. */
export function withinBytes(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes - ROOM_FOR_ENDING));
  const lineEnd = text.lastIndexOf("\n", read);
  if (lineEnd < read / 2) return `${text.slice(0, read)}… ${text.length - read} more`;
  return `${text.slice(0, lineEnd)}\n… ${text.slice(lineEnd + 1).split("\n").length} more`;
}
