import { Option } from "commander";
import { RUNTIME_CHOICES } from "../../browser/runtimes/resolve.ts";

export function runtimeOption(description = "the browser to use"): Option {
  return new Option("--runtime <kind>", description).choices(RUNTIME_CHOICES);
}
