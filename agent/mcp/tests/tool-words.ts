// The runner words its refusals for a shell. A model has arguments and tools in place of flags and commands.
import { SnaprefError } from "../../../base/index.ts";
import type { McpTool } from "../tool.ts";

const REWORDINGS: [RegExp, string][] = [
  [/, or name .* with --output$/, ""],
  [/`snapref run --list`/, "test_list"],
  [/snapref run --trace/, "test_run and trace: true"],
  [/`snapref run --pause-on-failure` prints/, "test_run with pause_on_failure: true gives"],
  [/again with --trace.*/, "again with test_run and trace: true"],
  [/--last-failed/, "last_failed"],
  [/(?<=^|\s)--(?=(grep|tag|attempt)\b)/g, ""],
];

const reworded = (text: string): string => REWORDINGS.reduce((so, [flag, words]) => so.replace(flag, words), text);

export function inToolWords(tool: McpTool): McpTool {
  return {
    ...tool,
    run: (args, call) =>
      tool.run(args, call).catch((thrown: unknown) => {
        const { errorClass, message, details } = SnaprefError.from(thrown);
        if (errorClass !== "usage") throw thrown;
        throw new SnaprefError(errorClass, reworded(message), {
          ...details,
          hint: details.hint && reworded(details.hint),
        });
      }),
  };
}
