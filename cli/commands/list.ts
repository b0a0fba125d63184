import type { Command } from "commander";
import { listSessions } from "../../sessions/index.ts";
import { printJson } from "../output.ts";
import { logged } from "../session-command.ts";

export function define(command: Command): void {
  command.action(() => logged("list", {}, async () => printJson(await listSessions())));
}
