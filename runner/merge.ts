import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { count, type ErrorData, EXIT, isMap, listOf, shownPath, SnaprefError } from "../base/index.ts";
import { pathBelow } from "../dsl/index.ts";
import { loadProject, type Project, type RunOptions } from "../project/index.ts";
import {
  blamesMachine,
  createReporters,
  OutputFolder,
  readReport,
  type Report,
  REPORT_FILE,
  type ReporterName,
  withOutputLock,
  withEachRuntimeOnce,
} from "../reporters/index.ts";
import { readCoverage, writeCoverage } from "./coverage/report.ts";
import type { RunResult } from "./execute/run-tests.ts";
import { adoptRecord } from "./impact/store.ts";
import { removeNotBegunMark } from "./plan/not-begun.ts";

/** What any shard wrote, the merged run writes too. */
const REPORTER_OF_FILE: Record<string, ReporterName> = { "junit.xml": "junit", "report.html": "html" };

interface Part {
  folder: string;
  /** As messages name it. */
  shown: string;
  report: Report;
}

const describeShard = ({ report: { shard } }: Part): string =>
  shard ? `shard ${shard.index}/${shard.total}` : "not a shard";

function refuseMismatches(parts: Part[]): void {
  const refuse = (message: string, hint: string): never => {
    throw new SnaprefError("usage", message, { hint });
  };
  const owners = new Map<string, Part>();
  for (const part of parts) {
    const [first = part, { shard, tests }] = [parts[0], part.report];
    if (shard?.total !== first.report.shard?.total) {
      const both = `${first.shown} is ${describeShard(first)}, but ${part.shown} is ${describeShard(part)}`;
      refuse(both, "merge the folders of one sharded run");
    }
    if (shard?.split !== first.report.shard?.split) {
      const hint = "give every shard the same playbooks, filters and --durations file";
      refuse(`${first.shown} and ${part.shown} split the suite differently`, hint);
    }
    for (const held of new Set([...(shard ? [describeShard(part)] : []), ...tests.map(({ id }) => id)])) {
      const other = owners.get(held);
      if (other) refuse(`${other.shown} and ${part.shown} both hold ${held}`, "name each shard's folder once");
      owners.set(held, part);
    }
  }
}

function missingShards(parts: Part[]): ErrorData[] {
  const total = parts[0]?.report.shard?.total ?? 0;
  const present = new Set(parts.map(({ report }) => report.shard?.index));
  const missing = Array.from({ length: total }, (_, at) => at + 1).filter((index) => !present.has(index));
  if (missing.length === 0) return [];
  const names = missing.slice(0, 20).map((index) => `${index}/${total}`);
  const message = `${count(missing.length, "shard is", "shards are")} missing: ${names.join(", ")}`;
  return [{ class: "usage", message, hint: "check that every shard ran, and that its folder was collected" }];
}

/** A folder that only holds the shards' folders, as downloaded artifacts do, stands for all of them. */
function shardsAt(place: string, output: string): string[] {
  const hasReport = (folder: string): boolean => existsSync(path.join(folder, REPORT_FILE));
  if (!existsSync(place) || !statSync(place).isDirectory() || hasReport(place)) return [place];
  const inside = readdirSync(place)
    .sort()
    .map((name) => path.join(place, name));
  const shards = inside.filter((folder) => folder !== output && hasReport(folder));
  return shards.length > 0 ? shards : [place];
}

/** Each shard may have had its checkout somewhere else. A source position is given the same place under `root`. */
function rootedAt(root: string, report: Report): Report {
  if (report.root === root) return report;
  const moved = (_: string, value: unknown): unknown => {
    if (!isMap(value) || typeof value.file !== "string" || !("line" in value && "column" in value)) return value;
    const below = pathBelow(report.root, value.file);
    return below === undefined ? value : { ...value, file: path.join(root, below) };
  };
  return { ...(JSON.parse(JSON.stringify(report), moved) as Report), root };
}

async function readPart(place: string, cwd: string, output: string): Promise<Part> {
  const report = await readReport(place);
  const folder = statSync(place).isDirectory() ? place : path.dirname(place);
  const shown = shownPath(cwd, folder);
  if (existsSync(output) && realpathSync(output) === realpathSync(folder)) {
    throw new SnaprefError("usage", `${shown} cannot be both a shard and the output`, {
      hint: "choose another folder with --output",
    });
  }
  return { folder, shown, report };
}

/** Joins the output folders of shards into one, as if a single run had written it. */
export async function mergeRuns(folders: string[], options: RunOptions): Promise<RunResult> {
  const project = await loadProject(options);
  const parts: Part[] = [];
  for (const place of folders.flatMap((given) => shardsAt(path.resolve(project.cwd, given), project.output))) {
    parts.push(await readPart(place, project.cwd, project.output));
  }
  refuseMismatches(parts);
  return withOutputLock(project.output, () => writeMerged(parts, project));
}

async function writeMerged(parts: Part[], project: Project): Promise<RunResult> {
  const root = parts.map(({ report }) => report.root).find((folder) => existsSync(folder)) ?? project.cwd;
  for (const part of parts) part.report = rootedAt(root, part.report);
  const coverage = parts.map(({ folder }) => readCoverage(folder));
  const reports = parts.map(({ report }) => report);
  const sum = (of: (report: Report) => number): number => reports.reduce((total, report) => total + of(report), 0);
  const written = Object.entries(REPORTER_OF_FILE).filter(([name]) =>
    parts.some(({ folder }) => existsSync(path.join(folder, name))),
  );

  const output = OutputFolder.open(project.output);
  removeNotBegunMark(output.path);
  const reporters = await createReporters({
    output,
    junit: project.junit,
    quiet: project.given.quiet,
    reporters: [...listOf(project.reporter), ...written.map(([, reporter]) => reporter)],
    run: {
      root,
      started_at: reports.map((report) => report.started_at).sort()[0] ?? "",
      planned: sum((report) => report.planned),
      workers: sum((report) => report.workers),
      base_url: reports[0]?.base_url,
    },
  });
  const warnings = new Set(reports.flatMap((report) => report.warnings));
  for (const { folder, shown, report } of parts) {
    const lacking: string[] = [];
    for (const test of report.tests) {
      const lost = output.copyFilesOf(test, folder);
      lacking.push(...lost);
      // A receipt that was left behind is written again from the report.
      await reporters.testEnd(lost.includes(test.receipt ?? "") ? { ...test, receipt: undefined } : test);
    }
    if (lacking.length > 0) warnings.add(`${shown} lacks ${count(lacking.length, "file")}, such as ${lacking[0]}`);
  }
  if (coverage.some(Boolean)) {
    if (!coverage.every(Boolean)) warnings.add("some shards ran without --coverage, so the coverage is incomplete");
    await writeCoverage(
      coverage.flatMap((files) => files ?? []),
      output.claimFolder("coverage"),
      project,
    );
  }

  for (const { folder } of parts) adoptRecord(folder, project);

  const missing = missingShards(parts);
  const ok = missing.length === 0 && reports.every((report) => report.ok);
  const report = await reporters.runEnd({
    ok,
    interrupted: reports.some(({ interrupted }) => interrupted),
    ...withEachRuntimeOnce(
      reports.flatMap(({ runtime, other_runtimes = [] }) => [...(runtime ? [runtime] : []), ...other_runtimes]),
    ),
    not_run: reports.flatMap((part) => part.not_run ?? []),
    errors: [...missing, ...reports.flatMap(({ errors }) => errors)],
    warnings: [...warnings],
    notices: [...new Set(reports.flatMap(({ notices = [] }) => notices))],
    fail_on_warning: project.failOnWarning || reports.some((part) => part.fail_on_warning) || undefined,
    ended_at: reports
      .map(({ ended_at }) => ended_at)
      .sort()
      .at(-1),
  });
  const exitCode = Math.max(
    report.ok ? EXIT.ok : EXIT.failed,
    missing.length + report.counts.invalid > 0 ? EXIT.usage : EXIT.ok,
    report.tests.some(blamesMachine) ? EXIT.environment : EXIT.ok,
  );
  return { exitCode, report };
}
