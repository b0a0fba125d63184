import { SnaprefError } from "../../base/errors.ts";
import { DEFAULT_LIMITS } from "../../base/limits.ts";
import type { Emulation, StorageState } from "../../browser/model/options.ts";
import { unknownKey } from "../../dsl/schema/mistake.ts";
import type { QuarantinedFile, Verb } from "../../dsl/step/verb.ts";
import type { BrowserChoice } from "../../project/browsers/launch.ts";
import type { CheckpointLedger } from "./ledger.ts";
import type { SideEffect } from "./side-effect.ts";

export interface HostLimits {
  /** Tabs open at once in one run. */
  maxPages: number;
  /** Steps with a side effect in one run. */
  maxActions: number;
  /** The text of one reply, in UTF-8. */
  maxSnapshotBytes: number;
  /** A picture in a reply is shrunk until neither side is longer, in pixels. */
  maxImageSide: number;
  maxDownloadBytes: number;
}

const DEFAULT_HOST_LIMITS: HostLimits = {
  maxPages: 5,
  maxActions: 500,
  maxSnapshotBytes: 64 * 1024,
  maxImageSide: 2000,
  maxDownloadBytes: DEFAULT_LIMITS.maxDownloadBytes,
};
/** Where that is not 1. A reply needs room for an error. */
const LEAST: Record<string, number> = { maxActions: 0, maxSnapshotBytes: 512 };

export interface ManagerOptions extends BrowserChoice {
  /** `strict` by default. `standard` adds CSS, XPath, page code, network steps, lasting refs and private addresses. */
  profile?: "strict" | "standard";
  /** The only origins that may be reached. A bare host covers its subdomains and every port. */
  allowOrigins?: readonly string[];
  /** Further origins for anything but a tab's own document. */
  allowResources?: readonly string[];
  /** Schemes that a tab may show beside http and https. */
  allowSchemes?: readonly ("file" | "data" | "blob")[];
  /**
   * The host's word that a proxy of its own filters the browser's traffic, in place of snapref's. Without a `url`,
   * the browser at `connect` must already be behind it.
   */
  proxy?: { attested: true; url?: string };
  limits?: Partial<HostLimits>;
  /** Asked before each step that does more than read. Return false, or throw with a reason, to refuse it. */
  beforeSideEffect?: (action: SideEffect) => boolean | void | Promise<boolean | void>;
  /** The folder that uploads come from. Without it no file is read. */
  uploadRoot?: string;
  /** The folder that released downloads and named screenshots go to. Without it no file is written. */
  outputRoot?: string;
  /** Asked by `download_release`. Only `true` releases the file. */
  approveRelease?: (file: QuarantinedFile & { runId: string }) => boolean | Promise<boolean>;
  ledger?: CheckpointLedger;
  baseUrl?: string;
  emulate?: Emulation;
  /** The cookies and storage that a run's context starts with. */
  storageState?: (runId: string) => StorageState | undefined | Promise<StorageState | undefined>;
  /** Values that steps may use as `${name}`, and that replies mask. */
  secrets?: Readonly<Record<string, string>>;
  /** Steps of your own, made with `defineVerb`. */
  verbs?: readonly Verb[];
}

/** Checked options. */
export interface Terms extends ManagerOptions {
  strict: boolean;
  limits: HostLimits;
}

/** A misspelt guard would guard nothing, so unknown keys are refused. */
const KNOWN: Record<keyof ManagerOptions, true> = {
  runtime: true,
  headful: true,
  connect: true,
  browserVersion: true,
  sandbox: true,
  launchArgs: true,
  profile: true,
  allowOrigins: true,
  allowResources: true,
  allowSchemes: true,
  proxy: true,
  limits: true,
  beforeSideEffect: true,
  uploadRoot: true,
  outputRoot: true,
  approveRelease: true,
  ledger: true,
  baseUrl: true,
  emulate: true,
  storageState: true,
  secrets: true,
  verbs: true,
};

export function readOptions(options: ManagerOptions): Terms {
  refuseUnknown(options, KNOWN, "known option");
  refuseUnknown(options.limits ?? {}, DEFAULT_HOST_LIMITS, "limit");
  const { profile = "strict" } = options;
  if (profile !== "strict" && profile !== "standard") {
    throw new SnaprefError("usage", `there is no profile ${JSON.stringify(profile)}`, {
      hint: "use strict or standard",
    });
  }
  const given = Object.entries(options.limits ?? {}).filter(([, value]) => value !== undefined);
  for (const [name, value] of given) {
    const least = LEAST[name] ?? 1;
    if (typeof value !== "number" || !(value >= least))
      throw new SnaprefError("usage", `limits.${name} must be a number of at least ${least}`);
  }
  return { ...options, strict: profile === "strict", limits: { ...DEFAULT_HOST_LIMITS, ...Object.fromEntries(given) } };
}

function refuseUnknown(given: object, known: object, what: string): void {
  const stray = Object.keys(given).find((key) => !Object.hasOwn(known, key));
  if (stray !== undefined) throw unknownKey([stray], what, Object.keys(known));
}
