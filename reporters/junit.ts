import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { isInside, shownPath, writeWhole } from "../base/index.ts";
import { describeWarning, noticesOf } from "../dsl/index.ts";
import type { Report, Reporter, TestResult } from "./events.ts";
import type { OutputFolder } from "./output-folder.ts";
import { errorsOf, filesOf, headlineOf, titleOf, type Verdict, verdictOf, wordsFor } from "./results.ts";
import { errorLines } from "./terminal/error.ts";
import { failureLines, type FailureStyle } from "./terminal/failure.ts";
import { fit, NO_COLORS, printable } from "./terminal/text.ts";
import { warningFailure, warningsOfTest } from "./warnings.ts";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

const REMARKS_BYTES = 10_000;

/** `flakyFailure` is Maven Surefire's: readers that do not know it see a pass. */
const ELEMENTS: Record<Verdict, string | undefined> = {
  passed: undefined,
  failed: "failure",
  invalid: "error",
  flaky: "flakyFailure",
  resumed: undefined,
  skipped: "skipped",
  quarantined: "skipped",
};

export interface JunitOptions {
  /** `dotted` writes `playbooks/shop/pay.yaml` as `playbooks.shop.pay`, which Jenkins shows as a package and a class. */
  classname?: "file" | "dotted";
}

interface Case {
  classname: string;
  name: string;
  duration_ms: number;
  /** The element that says how it went, if it did not simply pass. */
  outcome?: { element: string; message: string; type?: string; lines: string[] };
  attachments: string[];
  /** Warnings and notices, one line each. */
  remarks?: string[];
}

/** XML cannot hold most control characters, even as entities, so `printable` spells them out. */
function escape(line: string): string {
  return printable(line, Infinity).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
}

function element(name: string, attributes: Record<string, string | number | undefined>, content = ""): string {
  const written = Object.entries(attributes).map(([key, value]) =>
    value === undefined ? "" : ` ${key}="${escape(String(value))}"`,
  );
  return `<${name}${written.join("")}${content ? `>${content}</${name}>` : "/>"}`;
}

const nested = (children: string[], depth: number): string =>
  children.length > 0
    ? `${children.map((child) => `\n${"  ".repeat(depth)}${child}`).join("")}\n${"  ".repeat(depth - 1)}`
    : "";
const seconds = (ms: number): string => (ms / 1000).toFixed(3);

function totals(cases: Case[]): Record<string, number> {
  const having = (name: string): number => cases.filter((entry) => entry.outcome?.element === name).length;
  return { tests: cases.length, failures: having("failure"), errors: having("error"), skipped: having("skipped") };
}

/** Jenkins splits a class name at its last dot, so the dots within a file's or folder's name must go. */
function dotted(file: string): string {
  const parts = file.replace(/\.\w+$/, "").split(/[/\\]/);
  return parts
    .filter((part) => !["", ".", ".."].includes(part))
    .map((part) => part.replaceAll(".", "_"))
    .join(".");
}

/** GitLab and Jenkins look for an attachment from the top of the job's checkout, wherever the run started. */
function checkoutHolding(output: string): string | undefined {
  const { CI_PROJECT_DIR, JENKINS_URL, WORKSPACE } = process.env;
  const top = CI_PROJECT_DIR || (JENKINS_URL && WORKSPACE);
  if (!top || !existsSync(top)) return undefined;
  return [top, realpathSync(top)].find((folder) => isInside(folder, output));
}

function toCase(test: TestResult, style: FailureStyle, classname: string, attachmentsFrom: string): Case {
  const [error] = errorsOf(test);
  const verdict = verdictOf(test);
  const name = ELEMENTS[verdict];
  const reason = verdict === "quarantined" ? `failed in quarantine: ${test.quarantine?.reason}` : test.skip;
  const message = printable(reason ?? (error ? headlineOf(error) : verdict), 500);
  const type = name === "skipped" ? undefined : error?.class;
  return {
    classname,
    name: printable(titleOf(test), 500),
    duration_ms: test.duration_ms,
    outcome: name ? { element: name, message, type, lines: failureLines(test, style) } : undefined,
    remarks: [
      ...(verdict === "resumed" ? [wordsFor(verdict)] : []),
      ...warningsOfTest(test).map((warning) => `warning: ${describeWarning(warning, style.root)}`),
      ...noticesOf(test.attempts.at(-1)),
    ],
    // The last attempt first: GitLab shows only the first attachment.
    attachments: test.attempts
      .toReversed()
      .flatMap(filesOf)
      .filter((file) => file.role !== "trace" && file.role !== "download")
      .map((file) => shownPath(attachmentsFrom, path.resolve(style.output, file.path))),
  };
}

/** Page text must not pass for an attachment, which would have the CI server publish a file of its choice. */
function textXml(lines: string[]): string {
  return lines.map(escape).join("\n").replaceAll("[[ATTACHMENT|", "[[ATTACHMENT\\|");
}

const remarksXml = (lines: string[] = []): string[] =>
  lines.length > 0 ? [element("system-err", {}, textXml(fit(lines, REMARKS_BYTES)))] : [];

function caseXml({ classname, duration_ms, outcome, attachments, remarks }: Case, name: string, file: string): string {
  const children: string[] = [];
  if (outcome) {
    const text = textXml(outcome.lines);
    const content = outcome.element === "flakyFailure" ? element("stackTrace", {}, text) : text;
    children.push(element(outcome.element, { message: outcome.message, type: outcome.type }, content));
  }
  const links = attachments.map((attachment) => `[[ATTACHMENT|${escape(attachment)}]]\n`);
  if (links.length > 0) children.push(element("system-out", {}, `\n${links.join("")}`));
  children.push(...remarksXml(remarks));
  return element("testcase", { classname, name, file, time: seconds(duration_ms) }, nested(children, 3));
}

/** `taken` holds the class and name of each case that has been written. */
function suiteXml(file: string, cases: Case[], timestamp: string, taken: Set<string>): string {
  // Readers keep one result for each class and name. Rows may share a name, and `pay.yaml` and `pay.star` a dotted class.
  const children = cases.map((entry) => {
    let name = entry.name;
    for (let copy = 2; taken.has(`${entry.classname}\n${name}`); copy += 1) name = `${entry.name} (${copy})`;
    taken.add(`${entry.classname}\n${name}`);
    return caseXml(entry, name, file);
  });
  const time = seconds(cases.reduce((sum, entry) => sum + entry.duration_ms, 0));
  return element("testsuite", { name: file, ...totals(cases), time, timestamp }, nested(children, 2));
}

function toJunit(report: Report, output: string, options: JunitOptions): string {
  const style = { root: report.root, output, colors: NO_COLORS };
  const suites = new Map<string, Case[]>();
  const add = (file: string, entry: Case): unknown => suites.get(file)?.push(entry) ?? suites.set(file, [entry]);
  const attachmentsFrom = checkoutHolding(output) ?? report.root;
  const skip = `not run: ${report.interrupted || report.errors.length > 0 ? "the run ended early" : "--bail stopped the run"}`;
  const leftOut = (report.not_run ?? []).map((test): TestResult => ({
    ...test,
    status: "skipped",
    skip,
    attempts: [],
    duration_ms: 0,
    rerun: "",
  }));
  for (const test of [...report.tests, ...leftOut]) {
    const classname = options.classname === "dotted" ? dotted(test.file) : test.file;
    add(test.file, toCase(test, style, classname, attachmentsFrom));
  }
  // Otherwise a run that never got to its tests would read as a pass.
  const stopped = report.interrupted ? [{ class: "timeout", message: "the run was interrupted" } as const] : [];
  for (const error of [...report.errors, ...stopped, ...warningFailure(report)]) {
    const outcome = {
      element: "error",
      message: printable(error.message),
      type: error.class,
      lines: errorLines(error, style),
    };
    add("snapref", { classname: "snapref", name: "the run", duration_ms: 0, outcome, attachments: [] });
  }
  const timestamp = report.started_at.slice(0, 19);
  const taken = new Set<string>();
  const children = [...suites].map(([file, cases]) => suiteXml(file, cases, timestamp, taken));
  // The run's own warnings are in a suite with no test, so that no count changes.
  const remarks = remarksXml(report.warnings.map((warning) => `warning: ${warning}`));
  if (remarks.length > 0)
    children.push(
      element(
        "testsuite",
        { name: "snapref warnings", ...totals([]), time: seconds(0), timestamp },
        nested(remarks, 2),
      ),
    );
  const attributes = { name: "snapref", ...totals([...suites.values()].flat()), time: seconds(report.duration_ms) };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", attributes, nested(children, 1) || "\n")}\n`;
}

export function junitReporter(output: OutputFolder, options: JunitOptions = {}): Reporter {
  const file = output.claim("junit.xml", '<testsuites name="snapref"');
  return { onRunEnd: (report) => writeWhole(file, toJunit(report, output.path, options)) };
}
