// What every source of a run's files does alike.
import { type Trace, TRACE_VERSION } from "../../../../dsl/index.ts";

/** An unpacked trace can be tens of megabytes. */
const MOST_TRACES_KEPT = 4;

/** `folder` is the output folder's address, with its slash. A file elsewhere has no address. */
export function addressOf(folder: string, path: string): string | undefined {
  return /^([\\/]|[a-z]:)/i.test(path)
    ? undefined
    : folder + path.toWellFormed().split("/").map(encodeURIComponent).join("/");
}

export async function unpackTrace(path: string, gzipped: () => Blob): Promise<Trace> {
  let trace: Trace;
  try {
    trace = (await new Response(gzipped().stream().pipeThrough(new DecompressionStream("gzip"))).json()) as Trace;
  } catch {
    throw new Error(`The trace ${path} is damaged.`);
  }
  if (trace.version > TRACE_VERSION) throw new Error(`The trace ${path} was written by a newer snapref.`);
  return trace;
}

export function keepingRecent(read: (path: string) => Promise<Trace>): (path: string) => Promise<Trace> {
  const traces = new Map<string, Promise<Trace>>();
  return (path) => {
    const trace = traces.get(path) ?? read(path);
    traces.delete(path);
    traces.set(path, trace);
    for (const oldest of [...traces.keys()].slice(0, -MOST_TRACES_KEPT)) traces.delete(oldest);
    return trace;
  };
}
