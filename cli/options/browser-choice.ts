import { type BrowserChoice, loadProject } from "../../project/index.ts";
import { exitSoon } from "../interrupts.ts";

export interface BrowserFlags {
  config?: string;
  runtime?: string;
  headful?: boolean;
  json?: boolean;
}

/** The action of a command that needs the browser that a run would launch: the config's choice, under the flags. */
export function withBrowserChoice<Flags extends BrowserFlags>(
  action: (flags: Flags, choice: BrowserChoice) => Promise<void>,
): (flags: Flags) => Promise<void> {
  // A config may leave a timer open, and a download that stalled holds its connection.
  return (flags) =>
    readBrowserChoice(flags)
      .then((choice) => action(flags, choice))
      .finally(exitSoon);
}

export async function readBrowserChoice(flags: BrowserFlags): Promise<BrowserChoice> {
  const { runtime, headful, browserVersion, sandbox, launchArgs } = await loadProject({ config: flags.config });
  return { runtime: flags.runtime ?? runtime, headful: flags.headful ?? headful, browserVersion, sandbox, launchArgs };
}
