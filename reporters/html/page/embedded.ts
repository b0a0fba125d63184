// The run as report.html holds it.
import { type Trace, TRACE_VERSION } from "../../../dsl/index.ts";
import { type PageData, TRACE_EVENT } from "../page-data.ts";
import type { Run } from "./parts/run.ts";

/** An unpacked trace can be tens of megabytes. */
const MOST_TRACES_KEPT = 4;

const textOf = (id: string): string => document.getElementById(id)?.textContent ?? "";

export const data = JSON.parse(textOf("data")) as PageData;

/** The report is in the output folder. A file elsewhere has no address. */
function linkTo(path: string): string | undefined {
  return /^([\\/]|[a-z]:)/i.test(path)
    ? undefined
    : `./${path.toWellFormed().split("/").map(encodeURIComponent).join("/")}`;
}

interface TrustedTypes {
  createPolicy(name: string, rules: ScriptPolicy): ScriptPolicy;
}
interface ScriptPolicy {
  createScriptURL(url: string): string;
}
const asItIs: ScriptPolicy = { createScriptURL: (url) => url };
const scriptPolicy =
  (globalThis as { trustedTypes?: TrustedTypes }).trustedTypes?.createPolicy("traces", asItIs) ?? asItIs;

/** A page opened from disk may not fetch the file next to it, but it may load it as a script. */
function readBeside(file: string): Promise<string> {
  const script = document.createElement("script");
  return new Promise<string>((resolve, reject) => {
    const reason = `This trace did not fit into report.html. It is in ${file}, which must be beside the report.`;
    script.addEventListener(TRACE_EVENT, (event) => resolve((event as CustomEvent<string>).detail));
    for (const end of ["load", "error"]) script.addEventListener(end, () => reject(new Error(reason)));
    script.src = scriptPolicy.createScriptURL(linkTo(file) ?? "");
    document.head.append(script);
  }).finally(() => script.remove());
}

async function unpack(base64: string): Promise<Trace> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return (await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json()) as Trace;
}

async function readTrace(path: string): Promise<Trace> {
  const place = data.traces[path];
  if (!place) throw new Error(`The trace ${path} could not be read when this report was made.`);
  const packed = "file" in place ? await readBeside(place.file) : textOf(place.element);
  const trace = await unpack(packed).catch(() => {
    throw new Error(`The trace ${path} is damaged.`);
  });
  if (trace.version > TRACE_VERSION) throw new Error(`The trace ${path} was written by a newer snapref.`);
  return trace;
}

const traces = new Map<string, Promise<Trace>>();

export const embeddedRun: Run = {
  root: data.report.root,
  linkTo,
  pictureAt: (path) => data.pictures[data.embedded[path] ?? -1] ?? linkTo(path),
  traceAt(path) {
    const trace = traces.get(path) ?? readTrace(path);
    traces.delete(path);
    traces.set(path, trace);
    for (const oldest of [...traces.keys()].slice(0, -MOST_TRACES_KEPT)) traces.delete(oldest);
    return trace;
  },
};
