import { DEFAULT_LIMITS, mapEntries, withoutUnset } from "../../base/index.ts";
import type { Emulation, StorageState } from "../../browser/index.ts";
import { dottedName, type QuarantinedFile, type Schema, validate, type Verb } from "../../dsl/index.ts";
import type { BrowserChoice } from "../../project/index.ts";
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
export interface HostOptions extends ManagerOptions {
  strict: boolean;
  limits: HostLimits;
}

const ANY = {};
const atLeast = (minimum: number): Schema => ({ type: "number", minimum });

/** Unknown keys are refused, because a misspelt `allowOrigins` or `beforeSideEffect` would silently protect nothing. */
const OPTIONS = {
  browser: ANY,
  runtime: ANY,
  browserVersion: ANY,
  headful: ANY,
  sandbox: ANY,
  launchArgs: ANY,
  connect: ANY,
  profile: { type: "string", enum: ["strict", "standard"] },
  allowOrigins: ANY,
  allowResources: ANY,
  allowSchemes: ANY,
  proxy: ANY,
  limits: {
    type: "object",
    // A reply needs room for an error.
    properties: {
      ...mapEntries({ ...DEFAULT_HOST_LIMITS }, () => atLeast(1)),
      maxActions: atLeast(0),
      maxSnapshotBytes: atLeast(512),
    },
  },
  beforeSideEffect: ANY,
  uploadRoot: ANY,
  outputRoot: ANY,
  approveRelease: ANY,
  ledger: ANY,
  baseUrl: ANY,
  emulate: ANY,
  storageState: ANY,
  secrets: ANY,
  verbs: ANY,
} satisfies Record<keyof ManagerOptions, Schema>;
const OPTIONS_SCHEMA: Schema = { type: "object", properties: OPTIONS };

export function readOptions(options: ManagerOptions): HostOptions {
  validate(OPTIONS_SCHEMA, options, { owner: "the options", nameOf: dottedName });
  const limits = { ...DEFAULT_HOST_LIMITS, ...withoutUnset(options.limits ?? {}) };
  return { ...options, strict: options.profile !== "standard", limits };
}
