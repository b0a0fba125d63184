// The browsers' versions, and the pin that chooses one.
import { quote, SnaprefError } from "../../base/index.ts";
import { type BrowserName, PRODUCTS } from "../driver/abilities.ts";

/** Older ones lack the event by which snapref knows that a navigation has begun. */
export const OLDEST_CHROME = 134;
/** The oldest that snapref has been tried with. BiDi gains commands in nearly every release. */
export const OLDEST_FIREFOX = 153;

export const FULL_VERSION = /^\d+(\.\d+){3}$/;
export const FULL_FIREFOX_VERSION = /^\d+(\.\d+){1,2}(esr)?$/;
export const VERSION_HINT =
  "give a milestone such as 150, or a full version such as 150.0.7871.100, or for Firefox 153.0.1";

/** Whether `value` is a milestone (`150` or `"150"`) or a full version, of this browser or else of any. */
export function isBrowserVersion(value: unknown, browser?: BrowserName): value is string | number {
  if ((typeof value !== "string" && typeof value !== "number") || !/^[1-9]/.test(String(value))) return false;
  const forms = [/^\d+$/, browser !== "firefox" && FULL_VERSION, browser !== "chromium" && FULL_FIREFOX_VERSION];
  return forms.some((form) => form && form.test(String(value)));
}

/** The one version that may be installed and run. */
export interface Pin {
  /** A milestone or a full version. */
  version: string;
  /** The setting that asks for it, so that an error can say where to change it. */
  setting: "SNAPREF_BROWSER_VERSION" | "browserVersion" | "--version";
}

/** The environment wins over the config, so that one CI job can try another version. */
export function pinOf({
  browserVersion,
  browser = "chromium",
}: {
  browserVersion?: string | number;
  browser?: BrowserName;
}): Pin | undefined {
  const fromEnvironment = process.env.SNAPREF_BROWSER_VERSION;
  const setting = fromEnvironment ? "SNAPREF_BROWSER_VERSION" : "browserVersion";
  const version = fromEnvironment || browserVersion;
  return version === undefined ? undefined : pinTo(version, setting, browser);
}

export function pinTo(version: string | number, setting: Pin["setting"], browser: BrowserName): Pin {
  if (isBrowserVersion(version, browser)) return { version: String(version), setting };
  throw new SnaprefError(
    "usage",
    `${setting} is ${quote(String(version))}, which is not a version of ${PRODUCTS[browser].title}`,
    {
      hint: VERSION_HINT,
    },
  );
}

export const withoutChannel = (version: string): string => version.replace(/esr$/, "");

/** Whether a full version is the pinned one, or belongs to the pinned milestone. Without a pin, any does. */
export function satisfies(version: string, pin: Pick<Pin, "version"> | undefined): boolean {
  return !pin || `${withoutChannel(version)}.`.startsWith(`${withoutChannel(pin.version)}.`);
}

export function compareVersions(a: string, b: string): number {
  const [left, right] = [a.split(".").map(Number), b.split(".").map(Number)];
  return left.map((part, index) => part - (right[index] ?? 0)).find(Boolean) ?? 0;
}

export function versionWarnings(version: string, browser: BrowserName = "chromium"): string[] {
  const oldest = browser === "firefox" ? OLDEST_FIREFOX : OLDEST_CHROME;
  if (!(parseInt(version) < oldest)) return [];
  return [
    `${PRODUCTS[browser].title} ${version} is older than ${oldest}, the oldest that snapref supports, so steps may fail or miss a navigation`,
  ];
}
