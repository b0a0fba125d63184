// The one table of the runner's flags: the command line, the config's keys and `run()` are all read through it.
import { SnaprefError } from "../../base/errors.ts";
import { isMap, listOf } from "../../base/plain-data.ts";
import { escapeRegExp, quote } from "../../base/text.ts";
import { RUNTIME_CHOICES } from "../../browser/runtimes/resolve.ts";
import { REPORTER_NAMES } from "../../reporters/events.ts";
import { parseShard } from "../../runner/plan/shards.ts";
import * as is from "./shapes.ts";
import type { RunFlags } from "./types.ts";

export interface Flag {
  /** As help shows it, such as `--workers <n>`. */
  usage: string;
  summary: string;
  shape: is.Shape;
  /** Reads the command line's text. `earlier` is the value so far, for a flag that may be repeated. */
  read?: (text: string, earlier: unknown) => unknown;
}

const HOOKS = ["onRunStart", "onTestStart", "onTestEnd", "onRunEnd"];

const readNumber = (text: string): unknown => (/^\d+$/.test(text) ? Number(text) : text);
const readList = (text: string, earlier: unknown): unknown[] => [
  ...listOf(earlier),
  ...text.split(",").map((item) => item.trim()),
];

function readVariable(text: string, earlier: unknown): Record<string, unknown> {
  const [, name, value = ""] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name) return { ...(isMap(earlier) && earlier), [name]: value };
  // The text is not shown: it may be a secret without its name.
  throw new SnaprefError("usage", "--var needs a name and a value", { hint: "write it like --var user=ada" });
}

export function grepPattern(grep: string | RegExp): RegExp {
  if (grep instanceof RegExp) return new RegExp(grep.source, grep.flags.replace(/[gy]/g, ""));
  try {
    // A name pasted from the output finds its test, though a row's `[value]` means something else as a pattern.
    return new RegExp(`${new RegExp(grep).source}|${escapeRegExp(grep)}`, "i");
  } catch {
    throw new SnaprefError("usage", `${quote(grep)} is not a regular expression`, {
      hint: "put a backslash before a bracket, +, * or ? that is part of the name",
    });
  }
}

const ownReporter = is.rule(
  `a reporter's name, or an object with one of ${HOOKS.join(", ")}`,
  (value) => isMap(value) && HOOKS.some((hook) => typeof value[hook] === "function"),
);
const globs = is.oneOrMore(is.text);
const toggle = (usage: string, summary: string): Flag => ({ usage, summary, shape: is.yesOrNo });
const amount = (usage: string, summary: string, shape: is.Shape): Flag => ({ usage, summary, shape, read: readNumber });

export const FLAGS: Record<keyof RunFlags, Flag> = {
  baseUrl: { usage: "--base-url <url>", summary: "where relative URLs start", shape: is.url("http", "https", "file") },
  output: { usage: "--output <folder>", summary: "where results go (default: snapref-results)", shape: is.text },
  workers: amount("--workers <n>", "run at most n playbooks at once (default: two per core)", is.wholeNumber(1, 256)),
  reporter: {
    usage: "--reporter <name>",
    summary: "add junit, html or github; repeatable",
    shape: is.oneOrMore((value, at) => (typeof value === "string" ? is.oneOf(REPORTER_NAMES) : ownReporter)(value, at)),
    read: readList,
  },
  vars: {
    usage: "--var <name=value>",
    summary: "set a variable; repeatable",
    shape: is.map(is.plainData),
    read: readVariable,
  },
  grep: {
    usage: "--grep <pattern>",
    summary: "run the tests whose name matches a regular expression",
    shape: is.parsedBy((value) => grepPattern(value instanceof RegExp ? value : String(value))),
  },
  tag: {
    usage: "--tag <tag>",
    summary: "run the tests with this tag, or without it as !tag; repeatable",
    shape: is.oneOrMore(is.text),
    read: readList,
  },
  retries: amount("--retries <n>", "try a failed test n more times; a pass is then flaky", is.wholeNumber(0, 100)),
  failOnFlaky: toggle("--fail-on-flaky", "exit with 1 when a test passed only on a retry"),
  repeat: amount("--repeat <n>", "run each test n times in all", is.wholeNumber(1, 100_000)),
  bail: amount("--bail [n]", "start no more tests after n failures (default: 1)", (value, at) =>
    typeof value === "boolean" ? [] : is.wholeNumber(0)(value, at),
  ),
  lastFailed: toggle("--last-failed", "run only what failed in the output folder's last run"),
  shard: {
    usage: "--shard <i/n>",
    summary: "run the i-th of n parts of the suite",
    shape: is.parsedBy((value) => parseShard(String(value))),
  },
  durations: { usage: "--durations <report>", summary: "balance shards by an earlier report.json", shape: is.text },
  list: toggle("--list", "print the tests instead of running them"),
  watch: toggle("--watch", "stay open, and run what each change touches"),
  trace: toggle("--trace", "take a picture after every step"),
  video: toggle("--video", "keep a recording of each failed test; needs ffmpeg"),
  updateBaselines: toggle("--update-baselines", "rewrite screenshot and snapshot baselines"),
  coverage: {
    usage: "--coverage",
    summary: "report which of the application's JavaScript ran",
    shape: (value, at) => (isMap(value) ? is.keys({ include: globs, exclude: globs }) : is.yesOrNo)(value, at),
  },
  headful: toggle("--headful", "show the browser"),
  pauseOnFailure: toggle("--pause-on-failure", "keep a failed test's browser open as a named session"),
  runtime: {
    usage: "--runtime <kind>",
    summary: `the browser to launch: ${RUNTIME_CHOICES.join(", ")} (default: auto)`,
    shape: is.oneOf(RUNTIME_CHOICES),
  },
  connect: {
    usage: "--connect <url>",
    summary: "use a running browser, by its CDP URL",
    shape: is.url("http", "https", "ws", "wss"),
  },
};

export const FLAG_SHAPES: Record<string, is.Shape> = Object.fromEntries(
  Object.entries(FLAGS).map(([key, flag]) => [key, flag.shape]),
);
