import type { Command } from "commander";
import { closeSession } from "../../sessions/index.ts";
import { printJson } from "../output.ts";
import { logged } from "../session-command.ts";

export function define(command: Command): void {
  command
    .argument("<name>", "the session")
    .option("--purge-profile", "also remove its profile: cookies, storage and history")
    .action((name: string, options: { purgeProfile?: boolean }) =>
      logged("close", { session: name }, async () => printJson(await closeSession(name, options))),
    );
}
