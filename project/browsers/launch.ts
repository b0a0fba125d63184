// The runner starts a browser while the rest of the program loads, so this file imports as little as it can.
import { quote, SnaprefError } from "../../base/index.ts";
import {
  BROWSER_NAMES,
  type BrowserName,
  type BrowserProcess,
  launchBrowser,
  type LaunchOptions,
  type ResolvedRuntime,
  resolveRuntime,
} from "../../browser/index.ts";

/** Which browser to use, and how to start it. The config has the same keys. */
export interface BrowserChoice {
  /** `chromium`, the default, or `firefox`. SNAPREF_BROWSER wins over the config. */
  browser?: BrowserName;
  /** `auto`, the default, a kind of installed runtime, or `external` for SNAPREF_CHROME. */
  runtime?: string;
  /** The browser to install and run, as a milestone (`"150"`) or a full version. */
  browserVersion?: string | number;
  /** Shows the window. */
  headful?: boolean;
  /** `false` runs Chrome without its sandbox, for a machine that cannot provide one. */
  sandbox?: boolean;
  /** Further command-line flags for the browser. */
  launchArgs?: string[];
  /** The CDP endpoint of a browser that is already running, to use in place of launching one. It is never closed. */
  connect?: string;
}

export interface LaunchedBrowser extends BrowserProcess {
  runtime: ResolvedRuntime;
}

export function browserFromEnvironment(): BrowserName | undefined {
  const setting = process.env.SNAPREF_BROWSER;
  const name = BROWSER_NAMES.find((each) => each === setting?.toLowerCase());
  if (name || !setting) return name;
  throw new SnaprefError("usage", `SNAPREF_BROWSER is ${quote(setting)}, which is not a browser that snapref drives`, {
    hint: `use ${BROWSER_NAMES.join(" or ")}`,
  });
}

/** For a front end that reads no config. */
export function withEnvironment<Choice extends BrowserChoice>(choice: Choice): Choice {
  return { ...choice, browser: browserNamedBy(choice) ?? browserFromEnvironment() };
}

/** `runtime: firefox` says the same as `browser: firefox`. */
export function browserNamedBy({ browser, runtime }: BrowserChoice): BrowserName | undefined {
  return browser ?? (runtime === "firefox" ? runtime : undefined);
}

/** For whatever may hold a person's real logins. */
export function portRefusal(): SnaprefError {
  return new SnaprefError("usage", "a session is not supported in Firefox", {
    hint: "named sessions, MCP, codegen and the SDK open no port, and Firefox needs one: set SNAPREF_BROWSER=chromium for this command",
  });
}

/** Finds the chosen browser and starts it. Every front end launches through here. */
export async function launchChosen(
  choice: BrowserChoice,
  how: Omit<LaunchOptions, "executable" | keyof BrowserChoice> = {},
): Promise<LaunchedBrowser> {
  const options = { ...choice, ...how };
  const runtime = await resolveRuntime(options);
  return { ...(await launchBrowser({ ...options, executable: runtime.path })), runtime };
}

/** The keys of a config that say what this machine runs. They hold for every command, not only for `run`. */
export function machineChoice({ browserVersion, sandbox, launchArgs }: BrowserChoice): BrowserChoice {
  return { browserVersion, sandbox, launchArgs };
}
