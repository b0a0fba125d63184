import type { Command } from "commander";
import { SnaprefError } from "../../base/index.ts";
import { shot } from "../../packs/index.ts";
import { checkSessionName, isHeld, settledRecord } from "../../sessions/index.ts";
import { addFieldOptions, runVerbCommand } from "../verb-command.ts";

export const defaultPackFolder = (session = "snapref"): string => `${checkSessionName(session)}-pack`;

export function define(command: Command): void {
  const given = addFieldOptions(command, shot.fields);
  command
    .argument("[name]", "the session; with --url it need not be open. The pack goes to NAME-pack by default")
    .action((name: string | undefined, { url }: { url?: string }) => {
      if (name === undefined && url === undefined)
        throw new SnaprefError("usage", "no page is named", { hint: "give an open session's name, or --url" });
      return runVerbCommand(command, { verb: shot.name, output: defaultPackFolder(name), ...given() }, async () => {
        if (name === undefined || url === undefined) return name;
        const record = await settledRecord(name);
        return record && (await isHeld(record)) ? name : undefined;
      });
    });
}
