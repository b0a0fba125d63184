import { type Command, InvalidArgumentError, Option } from "commander";
import { isBrowserVersion, VERSION_HINT } from "../../browser/index.ts";
import { withBrowserChoice } from "../options/browser-choice.ts";
import { configOption } from "../options/config.ts";
import { browserOption, installedKindOption } from "../options/runtime.ts";
import { wholeNumber } from "../options/values.ts";
import { installAll } from "./runtime/install.ts";
import { benchmark, list, prune, verify } from "./runtime/installed.ts";

export function define(command: Command): void {
  const subcommand = (name: string, description: string): Command =>
    command.command(name).description(description).addOption(configOption());
  subcommand("install", "Download a browser and check it")
    .addOption(browserOption())
    .addOption(
      installedKindOption("the kind to install; by default headless-shell, or firefox under --browser firefox"),
    )
    .addOption(
      new Option("--channel <name>", "the release channel; by default the config's browserVersion, or stable").choices([
        "stable",
        "beta",
        "dev",
        "canary",
        "esr",
      ]),
    )
    .addOption(
      new Option("--version <version>", "a milestone or a full version").argParser(version).conflicts("channel"),
    )
    .option("--headful", "for runs with a window, which need the full browser")
    .option("--if-missing", "download nothing when a run already has its browser")
    .option("--with-deps", "allow apt: for missing libraries, and for Debian's build if the download is out of reach")
    .action(withBrowserChoice(installAll));
  subcommand("list", "List the installed browsers").action(withBrowserChoice(list));
  subcommand("verify", "Hash the browser in use and compare it with its manifest")
    .addOption(installedKindOption("verify the newest of this kind"))
    .option("--all", "verify every installed browser")
    .action(withBrowserChoice(verify));
  subcommand("prune", "Preview or remove older downloads")
    .addOption(installedKindOption("only this kind"))
    .option("--keep <n>", "how many of each kind to keep, beside the pinned one", wholeNumber(0), 2)
    .option("--apply", "remove them")
    .action(withBrowserChoice(prune));
  subcommand("benchmark", "Repeat the acceptance check on each installed browser, and time it")
    .addOption(installedKindOption("only this kind"))
    .option("--samples <n>", "launches of each browser", wholeNumber(1), 30)
    .action(withBrowserChoice(benchmark));
}

function version(text: string): string {
  if (isBrowserVersion(text)) return text;
  throw new InvalidArgumentError(`It is not a version of a browser: ${VERSION_HINT}.`);
}
