import { count, VERSION } from "../../base/index.ts";
import type { Reporter, TestInfo } from "../events.ts";
import { noCounts } from "../json.ts";
import { countIn } from "../results.ts";
import { canShowLive, showLive } from "./live.ts";
import { countsRow, nameAndFile, problemBlocks, resultLines, row, summaryLines } from "./run-lines.ts";
import { badge, colorsFor, printable, withoutCiCommands } from "./text.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";

function print(lines: string[]): void {
  process.stdout.write(withoutCiCommands(`${lines.join("\n")}\n`));
}

/** A line for each test as it ends, then each failure in full. On a terminal, the running tests show below. */
export function terminalReporter(): Reporter {
  const colors = colorsFor(process.stdout);
  const counts = noCounts();
  const running = new Map<string, { test: TestInfo; since: number }>();
  const keyOf = (test: TestInfo): string => `${test.repeat}:${test.id}`;
  let [root, output] = ["", ""];
  let stopLive: (() => void) | undefined;

  function progressLines(frame: number, planned: number, startedAt: number): string[] {
    const since = (time: number): string => `${((Date.now() - time) / 1000).toFixed(1)}s`;
    const spinner = colors.yellow(SPINNER.charAt(frame % SPINNER.length));
    return [
      ...[...running.values()].map(
        (entry) => ` ${spinner} ${nameAndFile(entry.test, colors)} ${colors.dim(since(entry.since))}`,
      ),
      "",
      countsRow(counts, planned, colors),
      row("Duration", since(startedAt), colors),
    ];
  }

  return {
    onRunStart(run) {
      ({ root, output } = run);
      const facts = [
        count(run.planned, "test"),
        run.workers_adapt ? "adaptive workers" : count(run.workers, "worker"),
        ...(run.shard ? [`shard ${run.shard.index}/${run.shard.total}`] : []),
        ...(run.base_url ? [printable(run.base_url)] : []),
      ];
      print([
        "",
        `${badge("RUN", "cyan", colors)} ${colors.cyan(`snapref ${VERSION}`)}  ${colors.dim(facts.join(" · "))}`,
        "",
      ]);
      if (canShowLive()) stopLive = showLive((frame) => progressLines(frame, run.planned, Date.parse(run.started_at)));
    },
    onTestStart(test) {
      running.set(keyOf(test), { test, since: Date.now() });
    },
    onTestEnd(test) {
      running.delete(keyOf(test));
      countIn(counts, test);
      print(resultLines(test, root, colors));
    },
    async onRunEnd(report) {
      stopLive?.();
      (await problemBlocks(report, { root, output, colors })).forEach(print);
      print(summaryLines(report, output, colors));
    },
  };
}
