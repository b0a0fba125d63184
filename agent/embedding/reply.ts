// What came of a tool's steps, in words for a model.
import { describeError, jsonLine } from "../../base/index.ts";
import type { StepOutcome } from "../../sessions/index.ts";
import { hasValue, remarkLines, type ToolReply } from "../tools/tool.ts";

/** The error, the warnings and failed requests come first, so that no cut can hide them. */
export function hostReply(
  outcomes: StepOutcome[],
  lines: string[],
  error = outcomes.find(({ result }) => result.error)?.result.error,
): ToolReply {
  const failure = error ? [`${error.class}: ${describeError(error)}`] : [];
  const pictures = outcomes.flatMap(({ picture }) => picture ?? []).slice(-1);
  return {
    text: [
      ...failure,
      ...outcomes.flatMap(({ result }) => remarkLines(result)),
      ...(outcomes.at(-1)?.failedRequests ?? []),
      ...lines,
    ].join("\n"),
    pictures,
    error,
  };
}

export function stepLine(outcome: StepOutcome): string {
  const { error, skipped, title } = outcome.result;
  if (error || skipped) return `${error ? "failed" : "skipped"} ${title}`;
  return `ok ${title}${hasValue(outcome) ? ` ${jsonLine(outcome.output)}` : ""}`;
}

const ROOM_FOR_ENDING = 32;

/** Cuts at the end of a line if that loses little, so that the reply never ends in the middle of a ref. */
export function withinBytes(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes - ROOM_FOR_ENDING));
  const lineEnd = text.lastIndexOf("\n", read);
  if (lineEnd < read / 2) return `${text.slice(0, read)}… ${text.length - read} more`;
  return `${text.slice(0, lineEnd)}\n… ${text.slice(lineEnd + 1).split("\n").length} more`;
}
