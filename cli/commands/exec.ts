import type { Command } from "commander";
import { callSession, OWN_GRANTS } from "../../sessions/index.ts";
import { printLine } from "../output.ts";
import { logged } from "../session-command.ts";
import { printOutcome } from "../verb-command.ts";

export function define(command: Command): void {
  command
    .argument("<name>", "the session")
    .argument("[verb]", "any step of a playbook; leave it out to list them")
    .argument("[fields...]", "the verb's fields in order, or as --field value; --help lists them")
    .passThroughOptions()
    .action((name: string, _verb: unknown, _fields: unknown, _options: unknown, { args }: Command) => {
      const words = args.slice(args[1] === "--json" ? 2 : 1);
      return logged("exec", { session: name, isPrivate: true }, async (notes) => {
        const outcome = await callSession(name, "exec", { words, cwd: process.cwd(), grants: OWN_GRANTS });
        if (typeof outcome === "string") return printLine(outcome);
        notes.operation = outcome.result.verb;
        printOutcome(outcome, notes);
      });
    });
}
