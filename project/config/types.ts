import type { Limits, OneOrMore } from "../../base/index.ts";
import type { StepConfig, StepFlags, Verb } from "../../dsl/index.ts";
import type { Reporter, ReporterName } from "../../reporters/index.ts";
import type { BrowserChoice } from "../browsers/launch.ts";

interface Server {
  /** The application's source files and folders. In watch mode, a change in them reruns every test. */
  watch?: OneOrMore<string>;
}

export interface CommandServer extends Server {
  /** A shell command that starts the application and keeps running. */
  command: string;
  /** Polled until it answers with a status below 500. It is the base URL. */
  url: string;
  cwd?: string;
  env?: Record<string, string>;
  /** How long the application may take to answer. Default `60s`. */
  timeout?: string;
  /** Use a server that already answers at `url`. On by default, except when `CI` is set. */
  reuseExisting?: boolean;
}

export interface FolderServer extends Server {
  /** A folder of static files. */
  folder: string;
  /** A free one by default. */
  port?: number;
  /** The file for a page that has none of its own, such as a single-page application's `index.html`. */
  fallback?: string;
}

export interface Login {
  /** The playbook that signs in. */
  playbook?: string;
  /** In place of a playbook: a Playwright `storageState` file. */
  storageState?: string;
  /** A playbook that passes only while a saved login still works. */
  check?: string;
  /** How long a saved login may serve later runs, such as `8h`. */
  maxAge?: string;
}

/** Tests whose failures are shown but do not fail the run, until a date. */
export interface QuarantineEntry {
  /** A playbook file, a folder, or a test's whole name. */
  test: string;
  reason: string;
  /** The last day, as `YYYY-MM-DD` in UTC. */
  until: string;
}

export interface CoverageOptions {
  /** Globs, from the config's folder, of the source files to report. All by default. */
  include?: OneOrMore<string>;
  exclude?: OneOrMore<string>;
}

/** What `--changed` cannot find out by itself. The globs start at the config's folder. */
export interface ChangeRules {
  /** Files that no test can notice. */
  ignore?: OneOrMore<string>;
  /** For each glob, the tests that a change there can reach: playbooks, folders, globs or `tag:NAME`. */
  map?: Record<string, OneOrMore<string>>;
  /** Source files that the server does not run, although it seems to. */
  browserOnly?: OneOrMore<string>;
}

/** The flags of `snapref run`. The config gives their defaults. */
export interface RunFlags extends StepFlags, Pick<BrowserChoice, "headful" | "runtime" | "connect"> {
  output?: string;
  workers?: number;
  /** Wipes a browser context for the next test in place of making a new one, and finishes CSS animations at once. */
  fast?: boolean;
  reporter?: OneOrMore<ReporterName | Reporter>;

  /** The names of the config's projects to run. All by default. */
  project?: OneOrMore<string>;
  grep?: string | RegExp;
  tag?: OneOrMore<string>;
  /** Short for `trace: "on-failure"`. */
  traceOnFailure?: boolean;
  retries?: number;
  failOnFlaky?: boolean;
  failOnWarning?: boolean;
  repeat?: number;
  bail?: number | boolean;
  lastFailed?: boolean;
  /** A text is a git revision. In the config, rules alone do not switch it on. */
  changed?: boolean | string | ChangeRules;
  recordImpact?: boolean;
  shard?: string;
  durations?: string;
  list?: boolean;
  watch?: boolean;

  video?: boolean;
  updateBaselines?: boolean;
  coverage?: boolean | CoverageOptions;

  pauseOnFailure?: boolean;
  /** `FILE:LINE`, from the working folder. */
  pauseAt?: string;
}

/** What `snapref.config.ts` exports. Paths are relative to that file. */
export interface Config extends RunFlags, StepConfig, BrowserChoice {
  /** What runs when the command names no path. Default `playbooks`. */
  paths?: OneOrMore<string>;
  /** The application to start. The first one sets the base URL. */
  webServer?: OneOrMore<CommandServer | FolderServer>;
  logins?: Record<string, Login>;
  /** `dotted` writes JUnit's class names as `playbooks.shop.pay`, which Jenkins shows as packages. */
  junit?: { classname?: "file" | "dotted" };
  /** The only origins that pages and steps may reach. */
  allowOrigins?: string[];
  limits?: Partial<Limits>;
  quarantine?: QuarantineEntry[];
  /** Steps of your own, made with `defineVerb`. */
  verbs?: Verb[];
  /** The suite runs once under each of these. */
  projects?: ProjectConfig[];
  /** Runs once before the tests: a playbook, or a function. What it captures or returns becomes variables. */
  setup?: string | RunHook;
  /** Runs once after the tests, also after a failure or Ctrl-C. */
  teardown?: string | RunHook;
}

export interface RunHookContext {
  /** The config's variables and `--var`, and in teardown those of the setup. */
  vars: Record<string, unknown>;
  baseUrl: string | undefined;
  /** Aborted when the function runs out of time, and in setup by Ctrl-C. */
  signal: AbortSignal;
}

export type RunHook = (context: RunHookContext) => unknown;

/** The keys that are about a run as a whole, so that its projects cannot differ in them. */
export const WHOLE_RUN_KEYS = [
  "output",
  "workers",
  "reporter",
  "project",
  "failOnFlaky",
  "failOnWarning",
  "repeat",
  "bail",
  "lastFailed",
  "changed",
  "recordImpact",
  "shard",
  "durations",
  "list",
  "watch",
  "updateBaselines",
  "coverage",
  "pauseOnFailure",
  "pauseAt",
  "connect",
  "webServer",
  "junit",
  "quarantine",
  "verbs",
  "projects",
  "setup",
  "teardown",
] as const;

/** A name, and the keys that are laid over the config's for the tests that run under it. */
export interface ProjectConfig extends Omit<Config, (typeof WHOLE_RUN_KEYS)[number]> {
  name: string;
}

/** Gives an editor the config's types. */
export function defineConfig(config: Config): Config {
  return config;
}
