// What is visible, and what it is called, depends on styles and layout. So a recorded page is read in a browser.
import { readFileSync } from "node:fs";
import { builtFile, type Deadline, SnaprefError, Unmet } from "../../base/index.ts";
import { type BrowserContext, evaluate, outlineOf, retry } from "../../browser/index.ts";
import type { Trace, TracePage } from "../../dsl/index.ts";

/** The roles, names, texts and values of a recorded page, as indented lines. */
export async function outlineOfRecorded(
  trace: Trace,
  page: TracePage,
  context: BrowserContext,
  deadline: Deadline,
): Promise<string[]> {
  const tab = await context.page(deadline);
  // Pictures and fonts are most of a trace, and say nothing here.
  const contents = trace.contents.map(({ data }) => ({ data: data.startsWith("data:") ? "data:," : data }));
  const show = `${readFileSync(builtFile("replay.js"), "utf8")}\nawait showTracePage(args.trace, args.page); return null`;
  await evaluate(tab, show, { trace: { contents }, page }, deadline);
  const lines = await retry(tab, deadline, "the recorded page", async () => {
    const read = await outlineOf(tab.main, null, [], deadline, { withValues: true });
    return read ?? new Unmet(() => new SnaprefError("timeout", "the recorded page could not be read"));
  });
  // The first line is the replay's own frame.
  return lines.slice(1).map((line) => line.slice(2));
}
