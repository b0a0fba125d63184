import { listOf } from "../../base/index.ts";
import { type BrowserName, browserOf, RUNTIME_KINDS } from "../../browser/index.ts";
import { type BrowserChoice, chosenProjects, loadProject, machineChoice, type Project } from "../../project/index.ts";
import { exitSoon } from "../interrupts.ts";

export interface BrowserFlags {
  config?: string;
  browser?: BrowserName;
  runtime?: string;
  headful?: boolean;
  json?: boolean;
}

/** The action of a command that needs the browser that a run would launch: the config's choice, under the flags. */
export function withBrowserChoice<Flags extends BrowserFlags>(
  action: (flags: Flags, choice: BrowserChoice, other?: BrowserChoice) => Promise<void>,
): (flags: Flags) => Promise<void> {
  // A config may leave a timer open, and a download that stalled holds its connection.
  return (flags) =>
    readBrowserChoices(flags)
      .then(([choice, other]) => action(flags, choice, other))
      .finally(exitSoon);
}

/** The config's own choice, and then that of a project which runs in the other browser, unless a flag names one. */
export async function readBrowserChoices(flags: BrowserFlags): Promise<[BrowserChoice, ...BrowserChoice[]]> {
  const kind = RUNTIME_KINDS.find((each) => each === flags.runtime);
  const config = await loadProject({ config: flags.config, browser: flags.browser ?? (kind && browserOf(kind)) });
  const choiceOf = (project: Project): BrowserChoice => ({
    ...machineChoice(project),
    browser: project.browser,
    runtime: flags.runtime ?? project.runtime,
    headful: flags.headful ?? project.headful,
  });
  const other = chosenProjects(config).find(({ browser = "chromium" }) => browser !== (config.browser ?? "chromium"));
  return [choiceOf(config), ...listOf(other).map(choiceOf)];
}

export async function readBrowserChoice(flags: BrowserFlags): Promise<BrowserChoice> {
  return (await readBrowserChoices(flags))[0];
}
