import { parseArgs } from "node:util";
import { markNotBegun } from "../runner/index.ts";

/** Notes a `run` whose flags were refused. They are read again leniently, to learn where it would have written. */
export function noteRefusedRun(args: string[]): Promise<void> {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ args, strict: false, options: { output: text, config: text } });
  const [output, config] = [values.output, values.config].map((value) =>
    typeof value === "string" ? value : undefined,
  );
  return markNotBegun({ output, config, list: "list" in values, lastFailed: "last-failed" in values });
}
