// Outcomes in the words that a model reads.
import path from "node:path";
import { count, cut, describeError, type ErrorData, jsonLine, quote } from "../../base/index.ts";
import type { StepResult } from "../../dsl/index.ts";
import type { ScriptOutcome, StepOutcome } from "../../sessions/index.ts";
import { hasValue, remarkLines, type ToolReply } from "../tools/tool.ts";

export const LONGEST_REPLY = 60_000;
/** An export may be much longer than other replies, because a playbook that is cut short is of no use. */
export const LONGEST_EXPORT = 1_000_000;
const MOST_PICTURES = 4;
const MOST_LISTED_STEPS = 100;
const SHORTEST_SHARE = 2000;

export function errorText(error: ErrorData): string {
  const { position } = error;
  const place = position ? `${path.basename(position.file)}:${position.line}:${position.column}: ` : "";
  return `${error.class}: ${place}${describeError(error)}`;
}

/** A value that is one text is given as it is, and any other as JSON. */
function valueText(outcome: StepOutcome): string | undefined {
  if (!hasValue(outcome)) return undefined;
  const { output } = outcome;
  const [only, ...more] = Object.values(output);
  return more.length === 0 && typeof only === "string" ? only : jsonLine(more.length === 0 ? only : output);
}

function stepLine({ verb, title, element, skipped, error }: StepResult): string {
  if (error) return `failed: ${title}`;
  return `${skipped ? "skipped" : "ok"}: ${element ? `${verb} ${element.role} ${quote(element.name)}` : title}`;
}

/** `longest` is shared among the steps' values, so that what follows them is never cut off. */
export function stepsReply(outcomes: StepOutcome[], asked: number, longest: number = LONGEST_REPLY): ToolReply {
  const firstListed = Math.max(0, outcomes.length - MOST_LISTED_STEPS);
  const values = outcomes.map((outcome, at) =>
    at < firstListed || !outcome.result.ok ? undefined : valueText(outcome),
  );
  const share = Math.max(SHORTEST_SHARE, Math.floor(longest / (values.filter(Boolean).length || 1)));
  const lines = outcomes.slice(firstListed).flatMap(({ result, changes = [], failedRequests = [] }, offset) => {
    const value = values[firstListed + offset];
    const number = asked > 1 ? `${firstListed + offset + 1}. ` : "";
    const isNews = value !== undefined && !changes.includes(`url ${quote(value)}`);
    return [
      ...(asked > 1 || !(isNews || result.error) ? [number + stepLine(result)] : []),
      ...(isNews ? [cut(value, share)] : []),
      ...(result.error ? [errorText(result.error)] : []),
      ...remarkLines(result),
      ...changes,
      ...failedRequests,
    ];
  });
  const error = outcomes.find(({ result }) => result.error)?.result.error;
  if (firstListed > 0) lines.unshift(`… ${count(firstListed, "earlier step")}`);
  if (outcomes.length < asked) lines.push(`${count(asked - outcomes.length, "later step")} did not run`);
  const pictures = outcomes.flatMap(({ picture }) => picture ?? []);
  if (pictures.length > MOST_PICTURES) lines.push(`only the last ${MOST_PICTURES} screenshots are attached`);
  return {
    text: lines.join("\n"),
    error,
    pictures: pictures.slice(-MOST_PICTURES),
    longest: longest + 4 * LONGEST_REPLY,
  };
}

function failedStepLine({ index, label, title, position }: StepResult): string {
  const place = position ? ` (${path.basename(position.file)}:${position.line})` : "";
  return `failed: step ${index + 1}${label ? ` ${quote(label)}` : ""}${place}: ${title}`;
}

export function scriptReply(outcomes: ScriptOutcome[]): ToolReply {
  const failuresFirst = outcomes.toSorted((a, b) => Number(a.ok) - Number(b.ok));
  const lines = failuresFirst.flatMap(({ ok, steps, outputs, warnings, notices, receipt }) => {
    const captured = Object.assign({}, ...steps.map((step) => step.captured)) as Record<string, unknown>;
    return [
      `${ok ? "passed" : "failed"}: ${count(steps.length, "step")}; receipt ${receipt}`,
      ...steps.flatMap((step) => (step.error ? [failedStepLine(step), errorText(step.error)] : [])),
      ...remarkLines({ warnings, notices }),
      ...(Object.keys(captured).length > 0 ? [`captured ${jsonLine(captured)}`] : []),
      ...(outputs ? [`outputs ${jsonLine(outputs)}`] : []),
    ];
  });
  const error = outcomes.flatMap(({ steps }) => steps).find((step) => step.error)?.error;
  return { text: lines.join("\n") || "skipped: the playbook has `skip`, or no rows", error };
}
