import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { fileError, isMap, messageOf, shownPath, SnaprefError } from "../../base/index.ts";
import { type Trace, TRACE_VERSION } from "../../dsl/index.ts";

/** Node cannot make a much longer text. */
const MOST_BYTES = 500 * 1024 * 1024;

/** The lists of a trace, and the type of each field that their items must have. */
const SHAPE: Record<string, Record<string, string>> = {
  steps: { index: "number", start: "number", end: "number" },
  pages: { url: "string", title: "string", viewport: "object", document: "number" },
  requests: { method: "string", url: "string", step: "number", time: "number", headers: "object" },
  console: { level: "string", text: "string", step: "number", time: "number" },
  contents: { data: "string" },
  cuts: {},
};

function faultIn(data: Record<string, unknown>): string | undefined {
  for (const [name, fields] of Object.entries(SHAPE)) {
    const items = data[name];
    if (!Array.isArray(items)) return `it has no list of ${name}`;
    for (const [field, type] of Object.entries(fields)) {
      const at = items.findIndex((item) => !isMap(item) || item[field] === null || typeof item[field] !== type);
      if (at >= 0) return `${name}[${at}] has no ${field}`;
    }
  }
  return undefined;
}

export function readTrace(file: string): Trace {
  const shown = shownPath(process.cwd(), file);
  const refuse = (reason: string, hint = "run the test again with --trace"): SnaprefError =>
    new SnaprefError("usage", `the trace ${shown} ${reason}`, { hint });
  let bytes: Buffer;
  let data: unknown;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    throw fileError("read the trace", shown, error);
  }
  try {
    data = JSON.parse(gunzipSync(bytes, { maxOutputLength: MOST_BYTES }).toString());
  } catch (error) {
    throw refuse(`is damaged: ${messageOf(error)}`);
  }
  if (!isMap(data) || typeof data.version !== "number") throw refuse("is damaged: it has no version");
  if (data.version > TRACE_VERSION)
    throw refuse(`has version ${data.version}, and this snapref reads up to ${TRACE_VERSION}`, "upgrade snapref");
  const fault = faultIn(data);
  if (fault) throw refuse(`is damaged: ${fault}`);
  return data as unknown as Trace;
}
