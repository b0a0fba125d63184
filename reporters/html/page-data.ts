import type { Report } from "../events.ts";

/** A trace that did not fit into the report is a script, which sends this event with the trace to its own element. */
export const TRACE_EVENT = "snapref-trace";

/** Where a trace is, gzipped and in base64: in an element of the report, or in a script below its folder. */
export type TracePlace = { element: string } | { file: string };

/** What report.html holds for its own script. */
export interface PageData {
  report: Report;
  /** Data URLs. Equal pictures are stored once. */
  pictures: string[];
  /** For a picture's path, its place in `pictures`. One that is not here is linked instead. */
  embedded: Record<string, number>;
  /** By the trace's path. One that could not be read is not here. */
  traces: Record<string, TracePlace>;
}
