// The one table of the runner's flags: the command line, the config's keys and `run()` are all read through it.
import { escapeRegExp, isMap, listOf, mapEntries, quote, SnaprefError, someLeaf } from "../../base/index.ts";
import { BROWSER_NAMES, RUNTIME_CHOICES } from "../../browser/index.ts";
import { type Schema, shownValue, suggestion } from "../../dsl/index.ts";
import { REPORTER_NAMES } from "../../reporters/index.ts";
import * as is from "./shapes.ts";
import type { RunFlags } from "./types.ts";

export interface Flag {
  /** As help shows it, such as `--workers <n>`. */
  usage: string;
  summary: string;
  shape: Schema;
  /** The summary of a `--no-` flag, which turns off what the config has turned on. */
  negation?: string;
  /** Reads the command line's text. `earlier` is the value so far, for a flag that may be repeated. */
  read?: (text: string, earlier: unknown) => unknown;
}

const HOOKS = ["onRunStart", "onTestStart", "onStepEnd", "onTestPause", "onTestEnd", "onRunEnd"];

const readNumber = (text: string): unknown => (/^\d*\.?\d+$/.test(text) ? Number(text) : text);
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

export interface Shard {
  /** From 1. */
  index: number;
  total: number;
}

export function parseShard(text: string): Shard {
  const [index = 0, total = 0] = /^\s*(\d{1,6})\s*\/\s*(\d{1,6})\s*$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= total) return { index, total };
  throw new SnaprefError("usage", `${quote(text)} is not a shard`, { hint: "write i/n with i from 1 to n, like 2/4" });
}

function checkReporter(value: unknown): void {
  if (
    isMap(value)
      ? HOOKS.some((hook) => typeof value[hook] === "function")
      : REPORTER_NAMES.some((name) => name === value)
  )
    return;
  const hint = typeof value === "string" ? suggestion(value, REPORTER_NAMES) : `give it one of ${HOOKS.join(", ")}`;
  throw new SnaprefError("usage", `${shownValue(value)} is not a reporter`, { hint });
}

/** Variables are sent to worker threads, which take plain data only. */
const isPlainData = (value: unknown): boolean =>
  !someLeaf(value, (leaf) => ["function", "symbol", "bigint"].includes(typeof leaf));
const globs = is.oneOrMore(is.text);
const toggle = (usage: string, summary: string): Flag => ({ usage, summary, shape: is.yesOrNo });
const amount = (usage: string, summary: string, shape: Schema): Flag => ({ usage, summary, shape, read: readNumber });

export const FLAGS: Record<keyof RunFlags, Flag> = {
  baseUrl: { usage: "--base-url <url>", summary: "where relative URLs start", shape: is.url("http", "https", "file") },
  output: { usage: "--output <folder>", summary: "where results go (default: snapref-results)", shape: is.text },
  workers: amount("--workers <n>", "run at most n playbooks at once (default: by the load)", is.wholeNumber(1, 256)),
  fast: {
    ...toggle("--fast", "wipe and reuse browser contexts, and finish CSS animations at once"),
    negation: "run without it, whatever the config says",
  },
  reporter: {
    usage: "--reporter <name>",
    summary: "add junit, html or github; repeatable",
    shape: is.oneOrMore({ check: checkReporter }),
    read: readList,
  },
  vars: {
    usage: "--var <name=value>",
    summary: "set a variable; repeatable",
    shape: is.map({ check: is.rule("made of texts, numbers, lists and maps", isPlainData) }),
    read: readVariable,
  },
  timeoutScale: {
    usage: "--timeout-scale <n>",
    summary: "multiply every timeout by n, for a slow machine",
    shape: { type: "number", minimum: 0.1, maximum: 1000 },
    read: readNumber,
  },
  project: {
    usage: "--project <name>",
    summary: "run only under this project of the config; repeatable",
    shape: is.oneOrMore(is.text),
    read: readList,
  },
  grep: {
    usage: "--grep <pattern>",
    summary: "run the tests whose name matches a regular expression",
    shape: { check: (value) => grepPattern(value instanceof RegExp ? value : String(value)) },
  },
  tag: {
    usage: "--tag <tag>",
    summary: "run the tests with this tag, or without it as !tag; repeatable",
    shape: is.oneOrMore(is.text),
    read: readList,
  },
  retries: amount("--retries <n>", "try a failed test n more times; a pass is then flaky", is.wholeNumber(0, 100)),
  failOnFlaky: toggle("--fail-on-flaky", "exit with 1 when a test passed only on a retry"),
  failOnWarning: toggle("--fail-on-warning", "exit with 1 when there is a warning"),
  repeat: amount("--repeat <n>", "run each test n times in all", is.wholeNumber(1, 100_000)),
  bail: amount("--bail [n]", "start no more tests after n failures (default: 1)", {
    type: ["integer", "boolean"],
    minimum: 0,
  }),
  lastFailed: toggle("--last-failed", "run only what failed in the output folder's last run"),
  changed: {
    usage: "--changed [ref]",
    summary: "run only the tests that changes since the impact record, and since ref, can reach",
    shape: {
      ...is.keys({ ignore: globs, map: is.map(globs), browserOnly: globs }),
      type: ["boolean", "string", "object"],
    },
  },
  recordImpact: toggle("--record-impact", "record what each test runs and reads, for --changed"),
  shard: {
    usage: "--shard <i/n>",
    summary: "run the i-th of n parts of the suite",
    shape: { check: (value) => parseShard(String(value)) },
  },
  durations: { usage: "--durations <report>", summary: "balance shards by an earlier report.json", shape: is.text },
  list: toggle("--list", "print the tests instead of running them"),
  watch: toggle("--watch", "stay open, and run what each change touches"),
  trace: {
    usage: "--trace",
    summary: "keep the page, requests and console at every step",
    shape: {
      check: is.rule('true, false or "on-failure"', (value) => typeof value === "boolean" || value === "on-failure"),
    },
  },
  traceOnFailure: toggle("--trace-on-failure", "as --trace, but keep only the traces of failed attempts"),
  video: toggle("--video", "keep a recording of each failed test; needs ffmpeg"),
  updateBaselines: toggle("--update-baselines", "rewrite screenshot and snapshot baselines"),
  coverage: {
    usage: "--coverage",
    summary: "report which of the application's JavaScript ran",
    shape: { ...is.keys({ include: globs, exclude: globs }), type: ["boolean", "object"] },
  },
  headful: toggle("--headful", "show the browser"),
  pauseOnFailure: toggle("--pause-on-failure", "keep a failed test's browser open as a named session"),
  pauseAt: {
    usage: "--pause-at <file:line>",
    summary: "pause in the same way before the step on that line",
    shape: {
      check: is.rule("a file and a line, such as playbooks/cart.yaml:12", (value) =>
        /.:[1-9]\d*(:\d+)?$/.test(String(value)),
      ),
    },
  },
  browser: {
    usage: "--browser <name>",
    summary: `${BROWSER_NAMES.join(" or ")} (default: chromium)`,
    shape: { type: "string", enum: BROWSER_NAMES },
  },
  runtime: {
    usage: "--runtime <kind>",
    summary: `which build to launch: ${RUNTIME_CHOICES.join(", ")} (default: auto)`,
    shape: { type: "string", enum: RUNTIME_CHOICES },
  },
  connect: {
    usage: "--connect <url>",
    summary: "use a running browser, by its CDP URL",
    shape: is.url("http", "https", "ws", "wss"),
  },
};

export const FLAGS_SCHEMA: Schema = is.keys(mapEntries<Flag, Schema>(FLAGS, ({ shape }) => shape));
