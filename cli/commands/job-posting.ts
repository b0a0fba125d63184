import type { Command } from "commander";
import { jobPosting } from "../../skills/index.ts";
import { defineExtraction } from "./skill.ts";

export function define(command: Command): void {
  defineExtraction(command, jobPosting);
}
