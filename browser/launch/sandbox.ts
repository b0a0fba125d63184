import { readFileSync } from "node:fs";
import { isSwitchedOn } from "../../base/index.ts";
import type { LaunchSettings } from "./flags.ts";

const NO_SANDBOX = /^--?no-sandbox(=|$)/;

/** Why Chrome will run without its sandbox, in words that follow "because". Undefined when it stays on. */
export function whySandboxIsOff({ sandbox, launchArgs }: LaunchSettings): string | undefined {
  if (isSwitchedOn(process.env.SNAPREF_NO_SANDBOX)) return "SNAPREF_NO_SANDBOX is set";
  if (sandbox === false) return "the config has `sandbox: false`";
  if (launchArgs?.some((flag) => NO_SANDBOX.test(flag))) return "the config's launchArgs have --no-sandbox";
  if (process.getuid?.() === 0) return "this is root, for whom Chrome does not start it";
  return undefined;
}

/** Whether a running browser has `--no-sandbox`, which a script in front of it may have added. Only Linux tells. */
export function runsWithoutSandbox(pid: number): boolean {
  if (process.platform !== "linux") return false;
  // Chrome rewrites its command line with spaces between the words.
  const words = readFileSync(`/proc/${pid}/cmdline`, "utf8").split(/[\0 ]/);
  return words.some((word) => NO_SANDBOX.test(word));
}
