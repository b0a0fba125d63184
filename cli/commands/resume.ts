import type { Command } from "commander";
import type { StepResult } from "../../dsl/index.ts";
import {
  colorsFor,
  pauseCommandLines,
  pauseLines,
  resumedLines,
  stepLine,
  withoutCiCommands,
} from "../../reporters/index.ts";
import { callSession, OWN_GRANTS } from "../../sessions/index.ts";
import { listenForInterrupts } from "../interrupts.ts";
import { EXIT, printJson, printLine } from "../output.ts";
import { logged } from "../session-command.ts";

async function resume(name: string, json: boolean): Promise<void> {
  const [root, colors] = [process.cwd(), colorsFor(process.stdout)];
  const onStep = (step: StepResult): void => (json ? undefined : printLine(stepLine(step, 3, colors)));
  const caller = { cwd: root, grants: OWN_GRANTS };
  const state = await callSession(name, "resume", caller, { onStep, interrupt: listenForInterrupts() });
  if (!state.attempt.ok) process.exitCode = EXIT.failed;
  if (json) return printJson(state);
  const style = { root, output: state.output, colors };
  const lines = state.paused
    ? [...pauseLines(state, state.paused === "at-line", style), "", ...pauseCommandLines(name, style)]
    : resumedLines(state, style);
  printLine(withoutCiCommands(["", ...lines].join("\n")));
}

export function define(command: Command): void {
  command
    .argument("<session>", "the paused test's session, as the run printed it")
    .action((name: string, { json = false }: { json?: boolean }) =>
      logged("resume", { session: name, isPrivate: true }, () => resume(name, json)),
    );
}
