import path from "node:path";
import type { Command } from "commander";
import { SnaprefError } from "../../base/index.ts";
import { describeWarning, type Grants, httpBeforeRun, type Playbook, toReceiptStep } from "../../dsl/index.ts";
import { loadProject } from "../../project/index.ts";
import { Loader } from "../../runner/index.ts";
import { callSession, closeSession, isHeld, openSession, settledRecord } from "../../sessions/index.ts";
import { exitSoon, listenForInterrupts } from "../interrupts.ts";
import { configOption } from "../options/config.ts";
import { runtimeOption } from "../options/runtime.ts";
import { variable } from "../options/values.ts";
import { EXIT, printLine, printNotice, printWarning, reportError } from "../output.ts";
import { type CommandNotes, logged } from "../session-command.ts";
import { define as defineCheck } from "./check.ts";

interface Flags {
  session?: string;
  open?: boolean;
  allowDrive?: boolean;
  allowHostWrite?: boolean;
  var?: Record<string, string>;
  baseUrl?: string;
  config?: string;
  runtime?: string;
}

export function define(command: Command): void {
  command
    .command("run")
    .description("Run a playbook in a named session, printing one JSON line for each step")
    .argument("<file>", "a YAML, JSON or Starlark playbook")
    .option("--session <name>", "the session (default: the playbook's `session`)")
    .option("--open", "if the session is not open, open it for this run and close it afterwards")
    .option("--allow-drive", "allow steps that act, navigate or run page code")
    .option("--allow-host-write", "allow steps that write to a path of their own choice")
    .option("--var <name=value>", "set a variable; repeatable", variable)
    .option("--base-url <url>", "where relative URLs start (default: the session's)")
    .addOption(runtimeOption("with --open, the browser to use"))
    .addOption(configOption())
    .action((file: string, flags: Flags) =>
      logged("script run", { session: flags.session, isPrivate: true }, (notes) =>
        run(path.resolve(file), flags, notes),
      ).finally(exitSoon),
    );
  defineCheck(command.command("validate").description("Validate playbooks without a browser, as `check` does"));
}

async function run(file: string, flags: Flags, notes: CommandNotes): Promise<void> {
  const { config, baseUrl, runtime } = flags;
  // A faulty playbook is refused before any browser starts.
  const project = await loadProject({ config, baseUrl });
  const { playbooks, errors } = await new Loader(project).file(file);
  errors.slice(0, -1).forEach((error) => reportError(SnaprefError.fromData(error)));
  const [playbook, lastError] = [playbooks.find(({ skip }) => skip === undefined) ?? playbooks[0], errors.at(-1)];
  if (lastError) throw SnaprefError.fromData(lastError);
  if (!playbook || playbook.skip !== undefined) {
    for (const warning of playbook?.warnings ?? []) printWarning(describeWarning(warning, process.cwd()));
    return printWarning(`skipped: ${playbook?.skip ?? "it has no rows"}`);
  }
  const name = (notes.session ??= playbook.session);
  if (name === undefined) {
    throw new SnaprefError("usage", "no session is named", {
      hint: "pass --session NAME, or give the playbook a `session`",
    });
  }

  const interrupt = listenForInterrupts();
  const { login, emulate } = playbook;
  const record = await settledRecord(name);
  const mustOpen = flags.open && !(record?.state === "open" && (await isHeld(record)));
  const http = mustOpen ? httpBeforeRun(playbook, project.vars, flags.var) : undefined;
  const opened = mustOpen ? await openSession(name, { config, baseUrl, runtime, login, emulate, http }) : undefined;
  opened?.warnings?.forEach(printWarning);
  if (!opened && record) warnOfUnusedKeys(playbook, flags);
  try {
    notes.failure = await runInSession(name, file, flags, interrupt);
  } finally {
    if (interrupt.aborted) process.exitCode = EXIT.interrupted;
    if (opened) await closeSession(name, { purgeProfile: opened.profile_created });
  }
}

function warnOfUnusedKeys(playbook: Playbook, { runtime }: Flags): void {
  if (runtime) printWarning("--runtime applies only to a session that --open starts");
  for (const key of ["login", "emulate", "http"] as const) {
    if (playbook[key]) printWarning(`the playbook's ${key} applies only to a session that --open starts`);
  }
}

/** Reports each failure, and returns the first. */
async function runInSession(
  name: string,
  file: string,
  flags: Flags,
  signal: AbortSignal,
): Promise<SnaprefError | undefined> {
  // The person chose this playbook, so it may read what they can.
  const reading = { hostRead: true, allowEnv: "all", env: process.env } as const;
  const grants: Grants = { ...reading, drive: Boolean(flags.allowDrive), hostWrite: Boolean(flags.allowHostWrite) };
  const request = { file, cwd: process.cwd(), grants, vars: flags.var, baseUrl: flags.baseUrl };
  const outcomes = await callSession(name, "script", request, {
    interrupt: signal,
    onStep: (step) => printLine(JSON.stringify(toReceiptStep(step))),
  });
  const failures: SnaprefError[] = [];
  for (const { steps, outputs = [], warnings, notices = [], receipt } of outcomes) {
    // At the end, when every secret in them is known.
    for (const emit of outputs) printLine(JSON.stringify({ emit }));
    const errors = steps.flatMap(({ error }) => (error ? SnaprefError.fromData(error) : []));
    notices.forEach(printNotice);
    warnings.forEach(printWarning);
    errors.forEach(reportError);
    failures.push(...errors);
    process.stderr.write(`receipt: ${receipt}\n`);
  }
  if (failures[0])
    process.exitCode = failures.some(({ details }) => details.environment) ? EXIT.environment : EXIT.failed;
  return failures[0];
}
