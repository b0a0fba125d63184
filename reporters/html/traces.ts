import { readFileSync } from "node:fs";
import path from "node:path";
import { isInside, writeWhole } from "../../base/index.ts";
import type { Report } from "../events.ts";
import { TRACE_EVENT, type TracePlace } from "./page-data.ts";

/** The browser must read through all of it before it shows the report. */
const BUDGET_BYTES = 24 * 1024 * 1024;

/** Most needed first: failed attempts, then the passes that they are compared with, then the rest. */
function tracePaths({ tests }: Report): Set<string> {
  const ranked = tests.flatMap(({ attempts }) =>
    attempts.flatMap(({ trace, ok }) => (trace ? { trace, rank: ok ? (attempts.length > 1 ? 1 : 2) : 0 } : [])),
  );
  return new Set(ranked.sort((a, b) => a.rank - b.rank).map(({ trace }) => trace));
}

function readPacked(output: string, name: string): Buffer | undefined {
  const file = path.resolve(output, name);
  try {
    return isInside(output, file) ? readFileSync(file) : undefined;
  } catch {
    return undefined; // The page says which traces it cannot show.
  }
}

export interface EmbeddedTraces {
  traces: Record<string, TracePlace>;
  /** Each trace has an element of its own, so that the page unpacks only those that are opened. */
  markup: string;
}

/** A trace beyond the budget is written as a script beside its file, since a page opened from disk can load no other kind. */
export function embedTraces(report: Report, output: string, budget = BUDGET_BYTES): EmbeddedTraces {
  const traces = new Map<string, TracePlace>();
  const elements: string[] = [];
  let left = budget;
  for (const name of tracePaths(report)) {
    const packed = readPacked(output, name);
    if (!packed) continue;
    const base64 = packed.toString("base64");
    if (packed.length <= left) {
      left -= packed.length;
      const element = `trace-${elements.length}`;
      elements.push(`<script type="application/gzip" id="${element}">${base64}</script>\n`);
      traces.set(name, { element });
    } else {
      const file = `${name}.js`;
      const event = `new CustomEvent("${TRACE_EVENT}", { detail: "${base64}" })`;
      writeWhole(path.resolve(output, file), `document.currentScript.dispatchEvent(${event});\n`);
      traces.set(name, { file });
    }
  }
  return { traces: Object.fromEntries(traces), markup: elements.join("") };
}
