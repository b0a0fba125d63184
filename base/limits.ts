import { SnaprefError } from "./errors.ts";

const MIB = 1024 * 1024;

/** Bounds on input, set far above real use. The config's `limits` overrides any of them. */
export const DEFAULT_LIMITS = {
  /** A playbook, fragment or data table. */
  maxFileBytes: 8 * MIB,
  /** A file that `mock` replays. */
  maxHarBytes: 256 * MIB,
  maxNesting: 100,
  /** Values that YAML aliases may add to one file. */
  maxAliasExpansion: 100_000,
  maxIncludeDepth: 32,
  maxRows: 50_000,
  /** Steps of one test, includes expanded. */
  maxSteps: 50_000,
  /** All the variables that a playbook defines or sets, and what one step may put in with `${…}`. */
  maxVariableBytes: 64 * MIB,
  maxResponseBytes: 64 * MIB,
  maxDownloadBytes: 1024 * MIB,
  /** A screenshot's height in pixels. */
  maxImageHeight: 100_000,
  /** The frames of one recording, before they are encoded. */
  maxRecordingBytes: 4096 * MIB,
  /** What one trace keeps before it is compressed. Past this, the oldest pages and bodies are left out. */
  maxTraceBytes: 128 * MIB,
  /** Tabs open at once in one context. */
  maxPages: 50,
  /** Operations that a Starlark playbook may compute. */
  maxScriptSteps: 200_000_000,
  /** Held at once by a Starlark playbook's values. */
  maxScriptMemoryBytes: 256 * MIB,
  /** The JSON text of the rows that a Starlark playbook emits. */
  maxOutputBytes: 32 * MIB,
};
export type Limits = typeof DEFAULT_LIMITS;

/** The refusal for passing a limit; `what` says what was found, such as "the file has 9000000 bytes". */
export function limitError(name: keyof Limits, limits: Limits, what: string, otherWay?: string): SnaprefError {
  return new SnaprefError("policy", `${what}, over the limit ${name} of ${limits[name]}`, {
    hint: `${otherWay ? `${otherWay}, or ` : ""}if that is intended, raise limits.${name} in snapref.config.ts`,
  });
}
