import type { Command } from "commander";
import { SnaprefError } from "../../base/errors.ts";
import { FLAGS } from "../../project/config/flags.ts";
import type { RunOptions } from "../../project/config/project.ts";
import type { RunFlags } from "../../project/config/types.ts";
import { configOption } from "./config.ts";

type FlagName = keyof RunFlags;

export const ALL_FLAGS = Object.keys(FLAGS) as FlagName[];

/** Adds flags from the runner's table, and `--config`. Returns a reader of what was given, checked and under the config's keys. */
export function addRunFlags(command: Command, names: FlagName[]): () => RunOptions {
  const added = names.map((name) => {
    const { usage, summary, read } = FLAGS[name];
    const option = command.createOption(usage, summary);
    command.addOption(read ? option.argParser(read) : option);
    return { name, option };
  });
  command.addOption(configOption());
  return () => {
    const given = added.map(({ name, option }): [string, unknown] => {
      const value: unknown = command.getOptionValue(option.attributeName());
      const [problem] = value === undefined ? [] : FLAGS[name].shape(value, []);
      if (problem) throw new SnaprefError("usage", `${option.long} ${problem.message}`, { hint: problem.hint });
      return [name, value];
    });
    return { ...Object.fromEntries(given), config: command.opts<{ config?: string }>().config };
  };
}
