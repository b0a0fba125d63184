// Makes results fit to show: secrets are masked first, and only then are long texts cut.
import {
  cut,
  type ErrorData,
  mapEntries,
  mapLeaves,
  type Meant,
  REDACTED,
  type Redactor,
  shownPath,
  type SourcePosition,
  textOf,
  type Warning,
} from "../../base/index.ts";
import type { PageEvidence, Waited } from "../../browser/index.ts";
import type { Variables } from "../variables/variables.ts";
import type { StepResult } from "./result.ts";

const LONGEST = { line: 300, message: 3000, compared: 2000, value: 20_000 };
/** A longer source line is not kept: cutting it could leave half a secret; minified JSON would be copied for each step. */
export const LONGEST_KEPT_LINE = 1000;
const MOST_CANDIDATES = 12;
const CONTEXT_BEFORE_DIFFERENCE = 100;

export interface Masking {
  redactor: Redactor;
  variables: Variables;
  outputFolder: string;
}

export function maskText(text: string, redactor: Redactor, longest: number = LONGEST.message): string {
  return cut(redactor.text(text), longest);
}

/** A variable's value for a report. One too long to keep whole becomes its cut JSON text. */
export function maskVariable(name: string, value: unknown, { redactor, variables }: Masking): unknown {
  if (variables.isSecret(name)) return REDACTED;
  const masked = redactor.value(value);
  const text = textOf(masked);
  return typeof masked === "string" || text.length > LONGEST.value ? cut(text, LONGEST.value) : masked;
}

export function maskError(error: ErrorData, redactor: Redactor): ErrorData {
  const { position, trace, candidates, mode, expected, actual } = error;
  const masked = { ...error };
  for (const key of ["message", "waitedFor", "hint", "expected", "actual"] as const) {
    const text = error[key];
    if (text !== undefined) masked[key] = maskText(text, redactor);
  }
  if (expected !== undefined && actual !== undefined)
    Object.assign(masked, maskCompared({ mode, expected, actual }, redactor, LONGEST.compared));
  if (error.meant) masked.meant = mapLeaves(error.meant, (text) => text && maskText(textOf(text), redactor)) as Meant;
  if (position) masked.position = maskPosition(position, redactor);
  if (trace) masked.trace = trace.map((place) => maskPosition(place, redactor));
  if (candidates)
    masked.candidates = candidates.slice(0, MOST_CANDIDATES).map((line) => maskText(line, redactor, LONGEST.line));
  return masked;
}

export function maskWarning({ message, position }: Warning, redactor: Redactor): Warning {
  // The line itself is left out: at load, not every secret in it is known yet.
  const place = position && { file: position.file, line: position.line, column: position.column };
  return { message: maskText(message, redactor), ...(place && { position: place }) };
}

export function maskStep(step: StepResult, masking: Masking): StepResult {
  const { redactor, outputFolder } = masking;
  const { label, position, captured, assert, error, element, screenshot, attachments, warnings, notices } = step;
  const line = (text: string): string => maskText(text, redactor, LONGEST.line);
  const masked = { ...step, title: cut(redactor.text(step.title).replace(/\s+/g, " "), LONGEST.line) };
  if (label !== undefined) masked.label = line(label);
  if (position) masked.position = maskPosition(position, redactor);
  if (captured) masked.captured = mapEntries(captured, (value, name) => maskVariable(name, value, masking));
  if (assert)
    masked.assert = { ...assert, ...maskCompared(assert, redactor, assert.ok ? LONGEST.line : LONGEST.compared) };
  if (step.also_matched)
    masked.also_matched = step.also_matched.map(({ mode, expected }) => ({ mode, expected: line(expected) }));
  if (error) masked.error = maskError(error, redactor);
  if (step.waited)
    masked.waited = mapLeaves(step.waited, (leaf) => (typeof leaf === "string" ? line(leaf) : leaf)) as Waited;
  if (step.overlays)
    masked.overlays = step.overlays.map(({ when, steps }) => ({
      when: line(when),
      steps: steps.map(({ title, ok }) => ({ title: line(title), ok })),
    }));
  if (element) masked.element = { ...element, name: line(element.name) };
  if (screenshot) masked.screenshot = { ...screenshot, path: shownPath(outputFolder, screenshot.path) };
  if (attachments)
    masked.attachments = attachments.map((file) => ({ ...file, path: shownPath(outputFolder, file.path) }));
  if (warnings) masked.warnings = warnings.map((warning) => maskText(warning, redactor));
  if (notices) masked.notices = notices.map((notice) => maskText(notice, redactor));
  return masked;
}

/** Evidence arrives masked, but a secret may have been learnt since. */
export function maskEvidence(evidence: PageEvidence, redactor: Redactor): PageEvidence {
  return {
    ...evidence,
    url: redactor.url(evidence.url),
    console: evidence.console.map((entry) => ({
      ...entry,
      text: redactor.text(entry.text),
      url: redactor.url(entry.url),
    })),
    requests: evidence.requests.map((request) => ({
      ...request,
      url: redactor.url(request.url),
      ...(request.answer && { answer: redactor.text(request.answer) }),
    })),
  };
}

function maskPosition<T extends SourcePosition>(position: T, redactor: Redactor): T {
  return position.source === undefined ? position : { ...position, source: redactor.text(position.source) };
}

/** Long texts that should be equal are shown from just before their first difference. */
function maskCompared(
  pair: { mode?: string; expected: string; actual: string },
  redactor: Redactor,
  longest: number,
): { expected: string; actual: string } {
  const [expected, actual] = [redactor.text(pair.expected), redactor.text(pair.actual)];
  let same = 0;
  if (pair.mode === "equals" && expected !== actual) while (expected[same] === actual[same]) same++;
  const from = same < longest ? 0 : same - CONTEXT_BEFORE_DIFFERENCE;
  const show = (text: string): string => (from > 0 ? "…" : "") + cut(text.slice(from), longest);
  return { expected: show(expected), actual: show(actual) };
}

/** A row that a script emitted. */
export function maskRow(row: Record<string, unknown>, { redactor, variables }: Masking): Record<string, unknown> {
  return mapEntries(row, (value, name) => redactor.value(value, variables.isSecret(name)));
}
