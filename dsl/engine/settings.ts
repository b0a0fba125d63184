// What steps know about where they run. A key that is added to `StepConfig` reaches every step with no further code.
import type { Limits } from "../../base/index.ts";
import type { BrowserName, Emulation, HttpSettings } from "../../browser/index.ts";
import type { ScreenshotMode } from "../results/result.ts";
import type { Target } from "../schema/fields.ts";

/** What steps read of the command line's flags. The config gives their defaults. */
export interface StepFlags {
  /** Where relative URLs start. */
  baseUrl?: string;
  /** `chromium`, the default, or `firefox`. SNAPREF_BROWSER wins over the config. */
  browser?: BrowserName;
  /** Starting variables. A playbook's own win over these. */
  vars?: Record<string, unknown>;
  /** Multiplies every timeout, for a slow machine. */
  timeoutScale?: number;
  /** Keeps a trace of each attempt and a picture after each step. `on-failure` keeps only the traces of failed attempts. */
  trace?: boolean | "on-failure";
}

/** The keys of the config that steps read. */
export interface StepConfig extends StepFlags {
  /** The names of variables to mask. */
  secrets?: string[];
  /** Shared targets, used as `${targets.name}`. */
  targets?: Record<string, Target>;
  /** A target awaited after each page load. */
  ready?: Target;
  /** The attribute that holds a test id. Default `data-testid`. */
  testIdAttribute?: string;
  emulate?: Emulation;
  /** Headers, credentials, certificates and a proxy, for pages and `request` steps. */
  http?: HttpSettings;
  /** `false` lets steps run without waiting for the requests, scripts and timers that earlier steps set off. */
  waitForWork?: boolean;
  /** For a step, a step that loads a page, and a playbook, where they state no `timeout` of their own. */
  timeouts?: { step?: string; navigation?: string; test?: string };
  /** Steps to run when a target shows before an action that does not aim inside it. */
  overlays?: { when: Target; steps: (string | Record<string, unknown>)[] }[];
}

export interface SessionSettings extends StepConfig {
  /** From `--var`. These win over all other variables. */
  givenVars?: Record<string, unknown>;
  /** What the run's setup captured or returned. These win over the config's. */
  setupVars?: Record<string, unknown>;
  /** `${worker}`: a number that no other running test has. Default 0. */
  worker?: number;
  /** The name of the config's project that the test runs under. */
  projectName?: string;
  /** Paths in the config's overlays start beside it. */
  configFile?: string;
  /** Receipts give paths relative to it, and the output paths of a step that comes from no file start here. */
  outputFolder: string;
  /** This test's own folder, inside the output folder, for screenshots and downloads that have no path. */
  artifactFolder: string;
  screenshotMode: ScreenshotMode;
  /** `write-missing` locally, `compare` when CI is set, `update` under --update-baselines. */
  baselines: "write-missing" | "compare" | "update";
  limits: Limits;
  /** A screenshot with no path is shrunk until neither side is longer. */
  maxImageSide?: number;
  /** Downloads wait here until `download_release`, which asks `approveRelease` first. */
  quarantine?: {
    folder: string;
    approveRelease?(file: QuarantinedFile): Promise<boolean>;
  };
}

/** A download that a step asks to release. */
export interface QuarantinedFile {
  name: string;
  size: number;
  sha256: string;
  /** Where it waits, so that it can be scanned. */
  path: string;
  destination: string;
}
