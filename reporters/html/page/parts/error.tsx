import type { ComponentChildren, VNode } from "preact";
import { cut, type ErrorData, meantLines, type SourcePosition, type Warning } from "../../../../base/index.ts";
import { describeWarning, placeOf } from "../../../../dsl/index.ts";
import { diffByLine, type DiffLine, markDifference, type Marked, matcherOf } from "../../../comparison.ts";
import { Facts } from "./facts.tsx";
import { useRun } from "./run.ts";

const SIGNS = { expected: "-", actual: "+", same: " ", gap: " " };

export function Source({ position }: { position: SourcePosition }): VNode {
  const { line, source } = position;
  return (
    <div class="source">
      <div class="place">{placeOf(useRun().root, position)}</div>
      {source !== undefined && (
        <pre>
          <span class="line-number">{line}</span>
          <code>{cut(source.trim(), 400)}</code>
        </pre>
      )}
    </div>
  );
}

export function WarningText({ warning }: { warning: Warning }): VNode {
  return <p>{describeWarning(warning, useRun().root)}</p>;
}

export function Value({ tone, parts: [same, different, sameEnd] }: { tone: string; parts: Marked }): VNode {
  return (
    <pre class={`value ${tone}`}>
      {same}
      {different && <mark>{different}</mark>}
      {sameEnd}
      {!same && !different && !sameEnd && <i>empty</i>}
    </pre>
  );
}

/** `sides` names the two texts that are compared. */
export function Diff({ lines, sides: [expected, actual] }: { lines: DiffLine[]; sides: [string, string] }): VNode {
  const all: DiffLine[] = [{ kind: "expected", text: expected }, { kind: "actual", text: actual }, ...lines];
  return (
    <pre class="value diff">
      {all.map(({ kind, text }) => (
        <span class={kind}>{`${SIGNS[kind]} ${text}`}</span>
      ))}
    </pre>
  );
}

function comparison(error: ErrorData): Record<string, ComponentChildren> {
  const diff = diffByLine(error);
  if (diff) return { Difference: <Diff lines={diff} sides={["expected", "actual"]} /> };
  const { expected, actual } = markDifference(error);
  return {
    Check: matcherOf(error),
    Expected: error.expected !== undefined && <Value tone="expected" parts={expected} />,
    Actual: error.actual !== undefined && <Value tone="actual" parts={actual} />,
  };
}

interface ErrorViewProps {
  error: ErrorData;
  inTeardown?: boolean;
  /** They close it, as the command that runs the test again does. */
  children?: ComponentChildren;
}

export function ErrorView({ error, inTeardown, children }: ErrorViewProps): VNode {
  const { root } = useRun();
  const [headline, ...more] = [...error.message.split("\n"), ...(error.candidates ?? [])];
  const callers = error.trace?.map((frame) => (
    <pre>{`${placeOf(root, frame)}${frame.name ? ` in ${frame.name}` : ""}`}</pre>
  ));
  const meant = error.meant && meantLines(error.meant).map((line) => <div>{line}</div>);
  return (
    <div class="error">
      <p class="message">
        <span class="error-class failed">{inTeardown ? `${error.class}, in teardown` : error.class}</span> {headline}
      </p>
      {more.length > 0 && <pre>{more.join("\n")}</pre>}
      {error.position && <Source position={error.position} />}
      <Facts
        of={{ From: callers, ...comparison(error), "Waited for": error.waitedFor, Probably: meant, Hint: error.hint }}
      />
      {children}
    </div>
  );
}
