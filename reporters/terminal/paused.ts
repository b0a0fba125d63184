// What is said of a test that waits with its browser open, and of one that has gone on.
import { listOf } from "../../base/index.ts";
import type { AttemptResult } from "../../dsl/index.ts";
import type { PauseEvent } from "../events.ts";
import { errorsIn, titleOf, wordsFor } from "../results.ts";
import { sourceLines } from "./error.ts";
import { commandLines, explanationLines, type FailureStyle } from "./failure.ts";
import { badge, colorsFor, labelled, printable, withoutCiCommands } from "./text.ts";

interface Paused {
  name: string;
  attempt: AttemptResult;
}

/** Why the test waits. How to go on is for the caller to say, in its own commands. */
export function pauseLines({ name, attempt }: Paused, isAtLine: boolean, style: FailureStyle): string[] {
  const title = `${badge("PAUSED", "yellow", style.colors)} ${printable(name, 150)}`;
  if (!isAtLine) return [title, "", ...explanationLines(attempt, style)];
  const at = errorsIn(attempt).at(-1)?.position;
  const page = labelled("page", listOf(attempt.evidence && printable(attempt.evidence.url)), style.colors);
  return [`${title}, before this step`, "", ...(at ? sourceLines(at, style) : []), "", ...page];
}

export function resumedLines({ name, attempt }: Paused, style: FailureStyle): string[] {
  const { colors } = style;
  if (!attempt.ok)
    return [`${badge("FAILED", "red", colors)} ${printable(name, 150)}`, "", ...explanationLines(attempt, style)];
  return [`${printable(name, 150)} ${colors.yellow(wordsFor("resumed"))}. Run it from its start to be sure of it.`];
}

export function pauseCommandLines(session: string, { colors }: FailureStyle): string[] {
  const commands = {
    look: `snapref exec ${session} snapshot --format text`,
    "go on": `snapref resume ${session}`,
    "end it": `snapref close ${session}`,
  };
  return commandLines(commands, colors);
}

/** A quiet run keeps its standard output for its report. */
export function printPause(
  { session, test, at_line }: PauseEvent,
  place: Omit<FailureStyle, "colors">,
  quiet = false,
): void {
  const stream = quiet ? process.stderr : process.stdout;
  const style = { ...place, colors: colorsFor(stream) };
  const why = test.attempts.flatMap((attempt) => pauseLines({ name: titleOf(test), attempt }, at_line, style));
  stream.write(withoutCiCommands(["", ...why, "", ...pauseCommandLines(session, style), "", ""].join("\n")));
}
