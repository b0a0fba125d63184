import { Option } from "commander";
import { BROWSER_NAMES, RUNTIME_CHOICES } from "../../browser/index.ts";

export function browserOption(description = "by default the config's, or chromium"): Option {
  return new Option("--browser <name>", description).choices(BROWSER_NAMES);
}

/** For the commands that start a session. It lets them run where the config or SNAPREF_BROWSER names Firefox. */
export function chromiumOnlyOption(): Option {
  return browserOption("only chromium can do this; name it when the config names firefox");
}

export function runtimeOption(description = "which build of the browser to use"): Option {
  return new Option("--runtime <kind>", description).choices(RUNTIME_CHOICES);
}

/** For the commands that manage installed browsers, which the one in SNAPREF_CHROME is not. */
export function installedKindOption(description: string): Option {
  return runtimeOption(description).choices(RUNTIME_CHOICES.filter((choice) => choice !== "external"));
}
