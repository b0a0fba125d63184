import type { Command } from "commander";
import { PACK_FIELDS, record } from "../../packs/index.ts";
import { addFieldOptions, runVerbCommand } from "../verb-command.ts";
import { defaultPackFolder } from "./shot.ts";

const ACTIONS = {
  start: "Start recording a session's current tab. The pack goes to NAME-pack by default",
  stop: "Stop, and add MP4 and GIF to the pack. Options win over those given to start",
};

export function define(command: Command): void {
  for (const [action, description] of Object.entries(ACTIONS)) {
    const part = command.command(action).description(description).argument("<name>", "the session");
    const given = addFieldOptions(part, PACK_FIELDS);
    part.action((name: string) => {
      const defaults = action === "start" && { output: defaultPackFolder(name) };
      return runVerbCommand(command, { verb: record.name, action, ...defaults, ...given() }, () => name);
    });
  }
}
