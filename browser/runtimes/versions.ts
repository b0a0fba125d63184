// Chrome's versions, and the pin that chooses one.
import { quote, SnaprefError } from "../../base/index.ts";

/** Older ones lack the event by which snapref knows that a navigation has begun. */
export const OLDEST_CHROME = 134;

export const FULL_VERSION = /^\d+(\.\d+){3}$/;
export const VERSION_HINT = "give a milestone such as 150, or a full version such as 150.0.7871.100";

/** Whether `value` is a milestone (`150` or `"150"`) or a full version. */
export function isBrowserVersion(value: unknown): value is string | number {
  return (typeof value === "string" || typeof value === "number") && /^[1-9]\d*((\.\d+){3})?$/.test(String(value));
}

/** The one version that may be installed and run. */
export interface Pin {
  /** A milestone or a full version. */
  version: string;
  /** The setting that asks for it, so that an error can say where to change it. */
  setting: "SNAPREF_BROWSER_VERSION" | "browserVersion" | "--version";
}

/** The environment wins over the config, so that one CI job can try another version. */
export function pinOf({ browserVersion }: { browserVersion?: string | number }): Pin | undefined {
  const fromEnvironment = process.env.SNAPREF_BROWSER_VERSION;
  const setting = fromEnvironment ? "SNAPREF_BROWSER_VERSION" : "browserVersion";
  const version = fromEnvironment || browserVersion;
  if (version === undefined) return undefined;
  if (isBrowserVersion(version)) return { version: String(version), setting };
  throw new SnaprefError("usage", `${setting} is ${quote(String(version))}, which is not a version of Chrome`, {
    hint: VERSION_HINT,
  });
}

/** Whether a full version is the pinned one, or belongs to the pinned milestone. Without a pin, any does. */
export function satisfies(version: string, pin: Pick<Pin, "version"> | undefined): boolean {
  return !pin || `${version}.`.startsWith(`${pin.version}.`);
}

export function compareVersions(a: string, b: string): number {
  const [left, right] = [a.split(".").map(Number), b.split(".").map(Number)];
  return left.map((part, index) => part - (right[index] ?? 0)).find(Boolean) ?? 0;
}

export function versionWarnings(version: string): string[] {
  if (!(parseInt(version) < OLDEST_CHROME)) return [];
  return [
    `Chrome ${version} is older than ${OLDEST_CHROME}, the oldest that snapref supports, so steps may fail or miss a navigation`,
  ];
}
