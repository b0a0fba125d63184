import type { Command } from "commander";
import { SnaprefError } from "../../base/errors.ts";
import { shot } from "../../packs/verbs.ts";
import { settledRecord } from "../../sessions/client/client.ts";
import { checkSessionName } from "../../sessions/store/name.ts";
import { isHeld } from "../../sessions/store/record.ts";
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
