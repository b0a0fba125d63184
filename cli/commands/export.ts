import { existsSync } from "node:fs";
import path from "node:path";
import type { Command } from "commander";
import {
  callSession,
  type ExportOptions,
  exportSession,
  NO_ASSERTION,
  OWN_GRANTS,
  type SessionLine,
} from "../../sessions/index.ts";
import { count, SnaprefError, writeWhole } from "../../base/index.ts";
import { repeated, wholeNumber } from "../options/values.ts";
import { EXIT, printJson, printLine, printWarning, reportError } from "../output.ts";
import { logged } from "../session-command.ts";

interface Flags extends Pick<ExportOptions, "from" | "to" | "leaveOut" | "numbered"> {
  name?: string;
  tag?: string[];
  output?: string;
  verify?: boolean;
  json?: boolean;
}

const stepNumber = wholeNumber(1);
const stepNumbers = (text: string, earlier: number[] = []): number[] => [
  ...earlier,
  ...text.split(",").map((part) => stepNumber(part.trim())),
];

export function define(command: Command): void {
  command
    .argument("<name>", "the session")
    .option("--verify", "replay the playbook in a fresh session, repeating its effects")
    .option("--name <text>", "the test's name (default: the session's)")
    .option("--tag <tag>", "give the test a tag; repeatable", repeated)
    .option("--numbered", "write each step's number beside it")
    .option("--from <step>", "the number of the first step to keep", stepNumber)
    .option("--to <step>", "the number of the last step to keep", stepNumber)
    .option("--leave-out <steps>", "the numbers of steps to leave out, such as 3,7", stepNumbers)
    .option("--output <file>", "write the playbook to this new file, with input paths relative to it")
    .action((session: string, flags: Flags) =>
      logged("export", { session, isPrivate: true }, async (notes) => {
        notes.failure = await run(session, flags);
      }),
    );
}

async function run(session: string, flags: Flags): Promise<SnaprefError | undefined> {
  const { name = session, tag: tags, output, verify, json, ...rest } = flags;
  const file = output === undefined ? undefined : path.resolve(output);
  if (file && existsSync(file))
    throw new SnaprefError("usage", `${file} exists already`, { hint: "choose another name, or delete it first" });
  const line: SessionLine = (operation, request) => callSession(session, operation, request);
  const verifier = verify ? { cwd: process.cwd(), grants: OWN_GRANTS } : undefined;
  const { failure, hasAssertion, ...exported } = await exportSession(line, { ...rest, name, tags, file, verifier });
  // A playbook that failed its replay is shown and not saved.
  const saved = failure ? undefined : file;
  if (saved) writeWhole(saved, exported.playbook);
  if (json)
    printJson({ ...exported, has_assertion: hasAssertion, verified: verify ? !failure : undefined, file: saved });
  else printLine(saved ?? exported.playbook.trimEnd());
  if (failure) {
    reportError(failure);
    if (!failure.details.environment) process.exitCode = EXIT.failed;
  } else if (verify) process.stderr.write(`verified: ${count(exported.steps, "step")} passed in a fresh session\n`);
  if (!hasAssertion) printWarning(NO_ASSERTION);
  return failure;
}
