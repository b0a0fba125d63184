import { type Command, InvalidArgumentError } from "commander";
import { Deadline } from "../../base/index.ts";
import { loadProject, type Project } from "../../project/index.ts";
import { colorsFor, momentText, type TraceChoice } from "../../reporters/index.ts";
import { traceMoment } from "../../runner/index.ts";
import { exitSoon, listenForInterrupts } from "../interrupts.ts";
import { addRunFlags } from "../options/run.ts";
import { EXIT, printJson, printLine, reportError } from "../output.ts";

interface Flags extends Omit<TraceChoice, "test"> {
  before?: boolean;
  full?: boolean;
  json?: boolean;
}

function readCount(text: string): number {
  if (/^0*[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number from 1.");
}

async function printTrace(test: string | undefined, flags: Flags, project: Project): Promise<void> {
  // Exiting ends the browser and removes its profile.
  listenForInterrupts().addEventListener("abort", () => process.exit(EXIT.interrupted));
  const { moment, root, pageError } = await traceMoment(project, { ...flags, test }, new Deadline(Infinity));
  if (pageError) reportError(pageError);
  if (flags.json) printJson(moment);
  else printLine(momentText(moment, { root, colors: colorsFor(process.stdout), full: flags.full === true }));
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
