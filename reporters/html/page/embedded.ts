// The run as report.html holds it.
import type { Trace } from "../../../dsl/index.ts";
import { type PageData, TRACE_EVENT } from "../page-data.ts";
import { addressOf, keepingRecent, unpackTrace } from "./parts/files.ts";
import type { Run } from "./parts/run.ts";

const textOf = (id: string): string => document.getElementById(id)?.textContent ?? "";

export const data = JSON.parse(textOf("data")) as PageData;

/** The report is in the output folder. */
const linkTo = (path: string): string | undefined => addressOf("./", path);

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

function bytesOf(base64: string): Blob {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Blob([bytes]);
}

async function readTrace(path: string): Promise<Trace> {
  const place = data.traces[path];
  if (!place) throw new Error(`The trace ${path} could not be read when this report was made.`);
  const packed = "file" in place ? await readBeside(place.file) : textOf(place.element);
  return unpackTrace(path, () => bytesOf(packed));
}

export const embeddedRun: Run = {
  root: data.report.root,
  linkTo,
  pictureAt: (path) => data.pictures[data.embedded[path] ?? -1] ?? linkTo(path),
  traceAt: keepingRecent(readTrace),
};
