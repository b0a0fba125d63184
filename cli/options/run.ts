import type { Command } from "commander";
import { type Path, validate } from "../../dsl/index.ts";
import { FLAGS, FLAGS_SCHEMA, type RunFlags, type RunOptions } from "../../project/index.ts";
import { configOption } from "./config.ts";

type FlagName = keyof RunFlags;

export const ALL_FLAGS = Object.keys(FLAGS) as FlagName[];

/** Adds flags from the runner's table, and `--config`. Returns a reader of what was given, checked and under the config's keys. */
export function addRunFlags(command: Command, names: FlagName[]): () => RunOptions {
  const added = names.map((name) => {
    const { usage, summary, read, negation } = FLAGS[name];
    const option = command.createOption(usage, summary);
    command.addOption(read ? option.argParser(read) : option);
    if (negation) command.option(usage.replace("--", "--no-"), negation);
    return { name, option };
  });
  command.addOption(configOption());
  return () => {
    const given = Object.fromEntries(
      added.map(({ name, option }) => [name, command.getOptionValue(option.attributeName())]),
    );
    const flagOf = ([key]: Path): string => added.find(({ name }) => name === key)?.option.long ?? String(key);
    validate(FLAGS_SCHEMA, given, { owner: "the flags", nameOf: flagOf });
    return { ...given, config: command.opts<{ config?: string }>().config };
  };
}
