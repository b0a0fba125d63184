import { Option } from "commander";

export function configOption(): Option {
  return new Option("--config <file>", "the config (default: the nearest snapref.config.ts, if any)");
}
