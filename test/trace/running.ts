import path from "node:path";
import { readTrace } from "../../reporters/trace/read.ts";
import { readJson } from "../support/cli.ts";

/** An attempt of the last run in `cwd`, and its trace. */
export function traced(cwd: string, file: string, { attempt: at = 0, output = "snapref-results" } = {}) {
  const test = readJson(cwd, output, "report.json").tests.find((known) => known.file === file);
  const attempt = test.attempts[at];
  const trace = readTrace(path.join(cwd, output, attempt.trace));
  const whole = (node): unknown => {
    if (typeof node === "number") return whole(JSON.parse(trace.contents[node]!.data));
    if (typeof node === "string") return node;
    return { ...node, children: node.children?.map(whole), shadow: node.shadow && whole(node.shadow) };
  };
  const page = (index: number, when: "before" | "after" = "after") => {
    const shown = trace.pages[trace.steps[index]![when]!]!;
    return { ...shown, json: JSON.stringify(JSON.parse(trace.contents[shown.document]!.data).documents.map(whole)) };
  };
  return { test, attempt, trace, page, body: (id?: number) => trace.contents[id!] };
}
