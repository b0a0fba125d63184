// Keeps a test's share of report.json, and so of the runner's memory, small.
import { cut } from "../base/index.ts";
import { isFailedRequest } from "../browser/index.ts";
import type { AttemptResult } from "../dsl/index.ts";
import type { TestResult } from "./events.ts";
import { filesOf } from "./results.ts";

const MAX_TEST_BYTES = 1_500_000;
const MAX_VALUE_LENGTH = 2000;
export const PASSED_EVIDENCE = 5;

/** Tried in order until the test fits. */
const CUTS = [
  { text: 20_000, items: 2000 },
  { text: 2000, items: 500 },
  { text: 500, items: 50 },
  { text: 300, items: 5 },
];

const hasFailed = (item: unknown): boolean => item instanceof Object && "ok" in item && item.ok === false;

/** A copy with short texts and lists. A list keeps its first failure and its end. */
function shrink<Value>(value: Value, max: { text: number; items: number }): Value;
function shrink(value: unknown, max: { text: number; items: number }): unknown {
  if (typeof value === "string") return cut(value, max.text);
  if (Array.isArray(value)) {
    const failure = value.findIndex(hasFailed);
    const kept = value.filter((_, index) => index === failure || index >= value.length - max.items);
    return kept.map((item: unknown) => shrink(item, max));
  }
  if (!(value instanceof Object)) return value;
  const entries = Object.entries(value).slice(0, Math.max(max.items, 20));
  return Object.fromEntries(entries.map(([key, item]) => [key, shrink(item, max)]));
}

/** A captured page or response can be megabytes. The receipt keeps more of it. */
function previews(values: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => {
      const text = typeof value === "string" ? value : (JSON.stringify(value) ?? "");
      // Through a buffer, because a slice of a string keeps the whole string alive.
      return [name, text.length > MAX_VALUE_LENGTH ? Buffer.from(cut(text, MAX_VALUE_LENGTH)).toString() : value];
    }),
  );
}

function lighten(attempt: AttemptResult): AttemptResult {
  const steps = attempt.steps.map((step) => (step.captured ? { ...step, captured: previews(step.captured) } : step));
  const { evidence } = attempt;
  if (!evidence || !attempt.ok || filesOf(attempt).some((file) => file.role === "trace")) return { ...attempt, steps };
  const console = evidence.console.filter((entry) => entry.level === "error").slice(-PASSED_EVIDENCE);
  const requests = evidence.requests.filter(isFailedRequest).slice(-PASSED_EVIDENCE);
  const dropped = {
    console: evidence.dropped.console + evidence.console.length - console.length,
    requests: evidence.dropped.requests + evidence.requests.length - requests.length,
  };
  return { ...attempt, steps, evidence: { url: evidence.url, console, requests, dropped } };
}

/** The test as report.json holds it. An attempt that passed keeps only its page's last errors, unless it was traced. */
export function boundTest(test: TestResult): TestResult {
  const light = { ...test, attempts: test.attempts.map(lighten) };
  let bounded: TestResult = light;
  for (const max of CUTS) {
    if (Buffer.byteLength(JSON.stringify(bounded)) <= MAX_TEST_BYTES) break;
    const errors = light.errors?.slice(0, max.items).map((error) => shrink(error, max));
    bounded = { ...light, attempts: shrink(light.attempts, max), errors, truncated: true };
  }
  return bounded;
}
