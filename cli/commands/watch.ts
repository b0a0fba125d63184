import type { Command } from "commander";
import { define as defineRun } from "./run.ts";

export function define(command: Command): void {
  defineRun(command, { watch: true });
}
