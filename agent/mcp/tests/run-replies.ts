// A run in the terminal's words, with tool calls in place of its commands.
import { count, type ErrorData } from "../../../base/index.ts";
import type { Project } from "../../../project/index.ts";
import {
  commandLines,
  errorsIn,
  errorsOf,
  type FailureStyle,
  fit,
  NO_COLORS,
  pauseLines,
  problemBlocks,
  type Report,
  resultLines,
  summaryLines,
  titleOf,
  verdictOf,
} from "../../../reporters/index.ts";
import type { TestState } from "../../../sessions/index.ts";
import type { ToolReply } from "../../tools/tool.ts";
import type { Halt } from "./followed-run.ts";

/** Together they leave room for the summary, within the length of a reply. */
const [LIST_BYTES, PROBLEMS_BYTES] = [12_000, 36_000];
const MOST_LISTED_PASSES = 20;

export const toolCall = (name: string, args: object): string => `${name} ${JSON.stringify(args)}`;

export function styleFor({ cwd, output }: Pick<Project, "cwd" | "output">): FailureStyle {
  return {
    root: cwd,
    output,
    colors: NO_COLORS,
    commandsFor: ({ id }, { trace }) => ({
      trace: trace && toolCall("test_trace", { test: id }),
      rerun: toolCall("test_run", { paths: [id] }),
    }),
  };
}

export function pauseReply(
  session: string,
  { name, attempt, paused }: Pick<TestState, "name" | "attempt" | "paused">,
  style: FailureStyle,
): ToolReply {
  const commands = {
    look: toolCall("browser_snapshot", { session }),
    "go on": `${toolCall("test_resume", { session })}, once the playbook is mended`,
    "end it": toolCall("browser_close", { session }),
  };
  const why = pauseLines({ name, attempt }, paused === "at-line", style);
  return { text: [...why, "", ...commandLines(commands, NO_COLORS)].join("\n"), error: errorsIn(attempt).at(-1) };
}

function failureIn(report: Report): ErrorData | undefined {
  if (report.ok) return undefined;
  const failed = report.tests.filter((test) => ["failed", "invalid"].includes(verdictOf(test)));
  return report.errors[0] ?? failed.flatMap(errorsOf)[0] ?? { class: "assertion", message: "the run failed" };
}

async function reportReply(report: Report, style: FailureStyle): Promise<ToolReply> {
  const results = report.tests.map((test) => ({ test, lines: resultLines(test, style.root, NO_COLORS) }));
  const notable = results.filter(({ test, lines }) => test.status !== "passed" || lines.length > 1);
  const listed = results.length - notable.length > MOST_LISTED_PASSES ? notable : results;

  // The worst come last, and so are the last to be left out.
  const blocks = await problemBlocks(report, style);
  let room = PROBLEMS_BYTES;
  const explained = blocks.toReversed().filter((block) => (room -= block.join("\n").length) >= 0);
  const more = blocks.length - explained.length;
  const resumed = report.counts.resumed ? ["Run a resumed test from its start to be sure of it."] : [];
  const lines = [
    ...fit(
      listed.flatMap((result) => result.lines),
      LIST_BYTES,
    ),
    ...explained.reverse().flat(),
    ...(more > 0 ? ["", `… and ${count(more, "more failure")}. Run one by its path to have it explained.`] : []),
    ...summaryLines(report, style.output, NO_COLORS),
    ...resumed,
  ];
  return { text: lines.join("\n").trimEnd(), error: failureIn(report) };
}

export async function haltReply(halt: Halt, style: FailureStyle): Promise<ToolReply> {
  if ("report" in halt) return reportReply(halt.report, style);
  const { session, test } = halt.pause;
  const [attempt] = test.attempts;
  return attempt ? pauseReply(session, { name: titleOf(test), attempt }, style) : { text: `paused in ${session}` };
}

/** With lines before its own text. */
export function prefaced(reply: ToolReply, lines: (string | false | undefined)[]): ToolReply {
  const said = lines.filter(Boolean);
  return said.length > 0 ? { ...reply, text: [...said, "", reply.text].join("\n") } : reply;
}

export const endedNotice = (session: string | undefined): string | undefined =>
  session && `The paused test in ${session} was ended first.`;
