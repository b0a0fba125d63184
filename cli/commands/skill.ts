import type { Command } from "commander";
import { SnaprefError } from "../../base/index.ts";
import type { Verb } from "../../dsl/index.ts";
import { skill } from "../../skills/index.ts";
import { addFieldOptions, runVerbCommand } from "../verb-command.ts";

export function defineExtraction(command: Command, { name: verb, fields: { url: _url, ...fields } }: Verb): void {
  const given = addFieldOptions(command, fields);
  command
    .argument("[url]", "the page; with --session, by default the one that is open")
    .option("--session <name>", "use an open session, with its sign-in (default: a fresh browser)")
    .action((url: string | undefined, { session }: { session?: string }) => {
      if (url === undefined && session === undefined)
        throw new SnaprefError("usage", "no page is named", { hint: `give a URL, or --session NAME` });
      return runVerbCommand(command, { verb, url, ...given() }, () => session);
    });
}

export function define(command: Command): void {
  defineExtraction(command, skill);
}
