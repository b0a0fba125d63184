import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import { shownPath, SnaprefError } from "../../base/index.ts";
import { loadProject } from "../../project/index.ts";
import { HTML_FILE, REPORT_FILE, writeHtmlReport } from "../../reporters/index.ts";
import { openInBrowser } from "../open-in-browser.ts";
import { addRunFlags } from "../options/run.ts";
import { printJson, printLine, printNotice } from "../output.ts";

/** A run that was not asked for report.html gets one now, from its report.json. */
async function reportIn(place: string): Promise<string> {
  const isFile = statSync(place, { throwIfNoEntry: false })?.isFile();
  if (isFile && path.extname(place) === ".html") return place;
  const folder = isFile && path.basename(place) === REPORT_FILE ? path.dirname(place) : place;
  const file = path.join(folder, HTML_FILE);
  if (existsSync(file)) return file;
  if (!existsSync(path.join(folder, REPORT_FILE))) {
    throw new SnaprefError("usage", `there is no report in ${shownPath(process.cwd(), folder) || "this folder"}`, {
      hint: "run the tests first with snapref run, or name the folder that holds their results",
    });
  }
  await writeHtmlReport(folder);
  return file;
}

export function define(command: Command): void {
  command.argument("[folder]", "a run's results, such as those downloaded from CI (default: the output folder)");
  const readFlags = addRunFlags(command, ["output"]);
  command.action(async (folder: string | undefined, { json }: { json?: boolean }) => {
    const file = await reportIn(path.resolve(folder ?? (await loadProject(readFlags())).output));
    const obstacle = await openInBrowser(file);
    const url = pathToFileURL(file).href;
    if (json) printJson({ file, url, opened: obstacle === undefined });
    else printLine(url);
    if (obstacle) printNotice(`${obstacle}, so open the report yourself`);
  });
}
