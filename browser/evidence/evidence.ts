// What the browser saw, as plain data for verbs and reports.

export interface ConsoleEntry {
  /** `console` for the console API, `exception` for an uncaught error, `log` for the browser's own messages. */
  kind: "console" | "exception" | "log";
  level: "debug" | "log" | "info" | "warning" | "error";
  text: string;
  url: string;
  line: number;
}

/** The `type` of a request that a step sent by itself. Only a trace lists those. */
export const STEP_REQUEST = "Step";

export interface RequestEntry {
  method: string;
  url: string;
  /** The kind of resource, such as `Document` or `Fetch`. */
  type: string;
  status?: number;
  /** The network error, in the browser's words. */
  failure?: string;
  mocked?: boolean;
  duration_ms?: number;
  /** The start of the answer's body, for a failed request. */
  answer?: string;
}

/** The element that a step acted on or read. */
export interface ElementSummary {
  ref?: string;
  role: string;
  name: string;
}

/** Bounded: the newest entries, errors kept longest. */
export interface PageEvidence {
  url: string;
  console: ConsoleEntry[];
  requests: RequestEntry[];
  /** How many older entries were left out. */
  dropped: { console: number; requests: number };
}

export function isFailedRequest(request: RequestEntry): boolean {
  return request.failure !== undefined || (request.status ?? 0) >= 400;
}

export const LONGEST_SHOWN_URL = 500;
