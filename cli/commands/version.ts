import type { Command } from "commander";
import { VERSION } from "../../base/index.ts";
import { printJson, printLine } from "../output.ts";

export function define(command: Command): void {
  command.action(({ json }: { json?: boolean }) => (json ? printJson({ version: VERSION }) : printLine(VERSION)));
}
