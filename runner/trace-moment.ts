// One step of a trace of the last run, for `snapref trace` and for an agent.
import { existsSync } from "node:fs";
import path from "node:path";
import { type Deadline, isInside, shownPath, SnaprefError } from "../base/index.ts";
import type { Trace, TracePage } from "../dsl/index.ts";
import { BrowserSource, createSession, machineChoice, type Project } from "../project/index.ts";
import {
  chooseStep,
  momentOf,
  outlineOfRecorded,
  readReport,
  readTrace,
  REPORT_FILE,
  type TraceChoice,
  type TraceMoment,
} from "../reporters/index.ts";

const READING_MS = 60_000;

export interface ReadMoment {
  moment: TraceMoment;
  /** The folder that the run was started in. */
  root: string;
  /** Why the page could not be read. With no browser, the console and the requests are still worth having. */
  pageError?: SnaprefError;
}

async function readInBrowser(trace: Trace, page: TracePage, project: Project, stop: Deadline): Promise<string[]> {
  const browsers = BrowserSource.of(machineChoice(project));
  const session = createSession({ outputFolder: project.output }, { browsers });
  const deadline = stop.child(READING_MS, "reading the page");
  try {
    return await outlineOfRecorded(trace, page, await deadline.race(session.browser()), deadline);
  } finally {
    deadline.dispose();
    await Promise.all([browsers.close(), session.close()]);
  }
}

export async function traceMoment(
  project: Project,
  { before, ...choice }: TraceChoice & { before?: boolean },
  stop: Deadline,
): Promise<ReadMoment> {
  const { output, cwd } = project;
  if (!existsSync(path.join(output, REPORT_FILE))) {
    throw new SnaprefError("usage", `there are no results in ${shownPath(cwd, output) || "this folder"}`, {
      hint: "run the tests first with snapref run --trace, or name the folder of their results with --output",
    });
  }
  const report = await readReport(output);
  const chosen = chooseStep(report, choice);
  const file = path.resolve(output, chosen.attempt.trace);
  if (!isInside(output, file)) throw new SnaprefError("usage", "the report names a trace outside its own folder");
  const trace = readTrace(file);
  let pageError: SnaprefError | undefined;
  const moment = await momentOf(chosen, trace, before ? "before" : "after", (page) =>
    readInBrowser(trace, page, project, stop).catch((thrown: unknown) => void (pageError = SnaprefError.from(thrown))),
  );
  stop.throwIfEnded();
  return { moment, root: report.root, pageError };
}
