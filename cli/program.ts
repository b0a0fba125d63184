import { Command, CommanderError } from "commander";
import { SnaprefError, VERSION } from "../base/index.ts";
import { COMMANDS } from "./command-table.ts";
import { EXIT, ignoreClosedOutput, reportError } from "./output.ts";

/** Runs one command line and sets the exit code. */
export async function runProgram(args: string[]): Promise<void> {
  ignoreClosedOutput();
  process.on("uncaughtException", (thrown) => {
    reportError(thrown);
    process.exit();
  });
  const [first, second] = args.filter((word) => !word.startsWith("-"));
  try {
    const program = await buildProgram((name) => name === (first === "help" ? second : first));
    await program.parseAsync(args, { from: "user" });
  } catch (thrown) {
    if (thrown instanceof CommanderError) process.exitCode = thrown.exitCode === 0 ? EXIT.ok : EXIT.usage;
    else reportError(thrown);
    if (first === "run" && thrown instanceof CommanderError && thrown.exitCode !== 0)
      await (await import("./refused-run.ts")).noteRefusedRun(args);
  }
}

/** The tree of commands. Those that `isWanted` turns down are listed by name and summary alone. */
export async function buildProgram(isWanted: (name: string) => boolean): Promise<Command> {
  const program = new Command("snapref")
    .description("Browser tests from YAML, JSON and Starlark playbooks, and browser sessions for agents")
    .version(VERSION, "-v, --version", "print the version")
    .helpOption("-h, --help", "show this help")
    .commandsGroup("Help:")
    .helpCommand("help [command]", "Show a command's help")
    .enablePositionalOptions()
    .exitOverride();
  for (const [heading, entries] of Object.entries(COMMANDS)) {
    for (const { name, summary, load } of entries) {
      const command = program.command(name).summary(summary).description(summary).helpGroup(heading);
      if (isWanted(name)) (await load()).define(command);
    }
  }
  addSharedBehaviour(program, "snapref");
  return program.hook("preAction", (_, called) => {
    if (called.optsWithGlobals().json) called.setOptionValue("json", true);
  });
}

function addSharedBehaviour(command: Command, fullName: string): void {
  if (!command.options.some((option) => option.long === "--json")) command.option("--json", "print JSON");
  command.configureOutput({ outputError: (text) => reportError(usageError(text, fullName)) });
  for (const child of command.commands) addSharedBehaviour(child, `${fullName} ${child.name()}`);
}

/** Commander writes `error: WHAT`, and sometimes `(Did you mean X?)` on a second line. */
function usageError(text: string, fullName: string): SnaprefError {
  const [message = "", suggestion] = text
    .trim()
    .replace(/^error: /, "")
    .split(/\n\(Did (.*)\)$/);
  return new SnaprefError("usage", message, { hint: suggestion ? `did ${suggestion}` : `see ${fullName} --help` });
}
