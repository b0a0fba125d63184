import { type Command, Option } from "commander";
import { parseDuration } from "../../base/index.ts";
import { collectGarbage } from "../../sessions/index.ts";
import { printJson } from "../output.ts";
import { logged } from "../session-command.ts";

export function define(command: Command): void {
  command
    .option("--older-than <duration>", "only what has been unused for this long", "24h")
    .option("--apply", "remove what the preview lists")
    .addOption(new Option("--dry-run", "only preview, as without --apply").conflicts("apply"))
    .action(({ olderThan, apply = false }: { olderThan: string; apply?: boolean }) =>
      logged("gc", {}, async () => printJson(await collectGarbage(parseDuration(olderThan), apply))),
    );
}
