import { type Command, Option } from "commander";
import { type OpenOptions, openSession } from "../../sessions/index.ts";
import { configOption } from "../options/config.ts";
import { chromiumOnlyOption, runtimeOption } from "../options/runtime.ts";
import { repeated } from "../options/values.ts";
import { printJson, printWarning } from "../output.ts";
import { logged } from "../session-command.ts";

export function define(command: Command): void {
  command
    .argument("<name>", "up to 64 of a-z, 0-9, _ and -")
    .option("--headful", "show the browser's window")
    .option("--extension <folder>", "load an unpacked extension; repeatable", repeated)
    .addOption(chromiumOnlyOption())
    .addOption(runtimeOption())
    .option("--login <name>", "start from a login of the config")
    .option("--idle-timeout <duration>", "close it after this long without an operation (default: 10m)")
    .addOption(new Option("--keep-alive", "never close it for being idle").conflicts("idleTimeout"))
    .option("--base-url <url>", "where relative URLs start")
    .addOption(configOption())
    .action((name: string, { extension, ...options }: OpenOptions & { extension?: string[] }) =>
      logged("open", { session: name }, async () => {
        const opened = await openSession(name, { ...options, extensions: extension });
        opened.warnings?.forEach(printWarning);
        printJson(opened);
      }),
    );
}
