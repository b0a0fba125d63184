import { cut, type ErrorData, type SourcePosition, type Warning } from "../../../base/index.ts";
import { describeWarning, placeOf } from "../../../dsl/index.ts";
import { diffByLine, markDifference, type Marked, matcherOf } from "../../comparison.ts";
import { report } from "./data.ts";
import { type Child, el, facts } from "./elements.ts";

const SIGNS = { expected: "-", actual: "+", same: " ", gap: " " };

export function sourceView(position: SourcePosition): HTMLElement {
  const { line, source } = position;
  return el(
    "div",
    "source",
    el("div", "place", placeOf(report.root, position)),
    source !== undefined && el("pre", "", el("span", "line-number", String(line)), el("code", "", cut(source, 400))),
  );
}

export function warningView(warning: Warning): HTMLElement {
  return el("p", "", describeWarning(warning, report.root));
}

function valueView(kind: "expected" | "actual", [same, different, sameEnd]: Marked): HTMLElement {
  const parts = [same, different && el("mark", "", different), sameEnd];
  return el("pre", `value ${kind}`, parts.some(Boolean) ? parts : el("i", "", "empty"));
}

export function comparison(check: Pick<ErrorData, "mode" | "expected" | "actual">): Record<string, Child> {
  const diff = diffByLine(check);
  if (diff) {
    const lines = [
      { kind: "expected", text: "expected" } as const,
      { kind: "actual", text: "actual" } as const,
      ...diff,
    ];
    return {
      Difference: el(
        "pre",
        "value diff",
        lines.map(({ kind, text }) => el("span", kind, `${SIGNS[kind]} ${text}`)),
      ),
    };
  }
  const { expected, actual } = markDifference(check);
  return {
    Check: matcherOf(check),
    Expected: check.expected !== undefined && valueView("expected", expected),
    Actual: check.actual !== undefined && valueView("actual", actual),
  };
}

export function errorView(error: ErrorData): HTMLElement {
  const [headline, ...more] = [...error.message.split("\n"), ...(error.candidates ?? [])];
  const codeLines = (lines: string[] = []): Child[] => lines.map((line) => el("pre", "", line));
  return el(
    "div",
    "error",
    el("p", "message", el("span", "error-class", error.class), " ", headline),
    more.length > 0 && el("pre", "", more.join("\n")),
    error.position && sourceView(error.position),
    facts({
      From: codeLines(
        error.trace?.map((frame) => `${placeOf(report.root, frame)}${frame.name ? ` in ${frame.name}` : ""}`),
      ),
      ...comparison(error),
      "Waited for": error.waitedFor,
      Hint: error.hint,
    }),
  );
}
