import { existsSync } from "node:fs";
import path from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { Deadline, isInside, shownPath, SnaprefError } from "../../base/index.ts";
import type { Trace, TracePage } from "../../dsl/index.ts";
import { BrowserSource, createSession, loadProject, machineChoice, type Project } from "../../project/index.ts";
import {
  chooseStep,
  colorsFor,
  momentOf,
  momentText,
  outlineOfRecorded,
  readReport,
  readTrace,
  REPORT_FILE,
  type TraceChoice,
} from "../../reporters/index.ts";
import { exitSoon, listenForInterrupts } from "../interrupts.ts";
import { addRunFlags } from "../options/run.ts";
import { EXIT, printJson, printLine, reportError } from "../output.ts";

const READING_MS = 60_000;

interface Flags extends Omit<TraceChoice, "test"> {
  before?: boolean;
  full?: boolean;
  json?: boolean;
}

function readCount(text: string): number {
  if (/^0*[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number from 1.");
}

async function readInBrowser(trace: Trace, page: TracePage, project: Project): Promise<string[]> {
  // Exiting ends the browser and removes its profile.
  listenForInterrupts().addEventListener("abort", () => process.exit(EXIT.interrupted));
  const browsers = BrowserSource.of(machineChoice(project));
  const session = createSession({ outputFolder: project.output }, { browsers });
  try {
    const context = await session.browser();
    return await Deadline.run(READING_MS, "reading the page", (deadline) =>
      outlineOfRecorded(trace, page, context, deadline),
    );
  } finally {
    await session.close();
    await browsers.close();
  }
}

async function printTrace(test: string | undefined, flags: Flags, project: Project): Promise<void> {
  const { output } = project;
  if (!existsSync(path.join(output, REPORT_FILE))) {
    throw new SnaprefError("usage", `there are no results in ${shownPath(process.cwd(), output) || "this folder"}`, {
      hint: "run the tests first with snapref run --trace, or name the folder of their results with --output",
    });
  }
  const report = await readReport(output);
  const chosen = chooseStep(report, { ...flags, test });
  const file = path.resolve(output, chosen.attempt.trace);
  if (!isInside(output, file)) throw new SnaprefError("usage", "the report names a trace outside its own folder");
  const trace = readTrace(file);
  // With no browser, the console and the requests are still worth having.
  const outlineOf = (page: TracePage): Promise<string[] | undefined> =>
    readInBrowser(trace, page, project).catch((error: unknown) => {
      reportError(error);
      return undefined;
    });
  const moment = await momentOf(chosen, trace, flags.before ? "before" : "after", outlineOf);
  if (flags.json) printJson(moment);
  else
    printLine(momentText(moment, { root: report.root, colors: colorsFor(process.stdout), full: flags.full === true }));
}

export function define(command: Command): void {
  command
    .argument("[test]", "a test's name, a part of it, its file or its id (default: the one that failed)")
    .option("--step <n>", "the step, counted from 1 (default: the one that failed, or else the last)", readCount)
    .option("--before", "show the page before the step, not after it")
    .option("--attempt <n>", "the attempt of a retried test (default: the last that failed)", readCount)
    .option("--repeat <n>", "the run of a repeated test (default: the first that failed)", readCount)
    .option("--full", "shorten nothing, and show the headers and bodies of every request");
  const readFlags = addRunFlags(command, ["output"]);
  command.action(async (test: string | undefined, flags: Flags) =>
    loadProject(readFlags())
      .then((project) => printTrace(test, flags, project))
      .finally(exitSoon),
  );
}
