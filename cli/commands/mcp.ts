import { type Command, Option } from "commander";
import { callerFrom, Connection, type GrantFlags } from "../../agent/index.ts";
import { portRefusal, withEnvironment } from "../../project/index.ts";
import type { OpenOptions } from "../../sessions/index.ts";
import { exitSoon, listenForInterrupts } from "../interrupts.ts";
import { configOption } from "../options/config.ts";
import { chromiumOnlyOption, runtimeOption } from "../options/runtime.ts";
import { repeated } from "../options/values.ts";

type Flags = GrantFlags & Pick<OpenOptions, "headful" | "browser" | "runtime" | "baseUrl"> & { tools?: "tests" };

export function define(command: Command): void {
  command
    .addOption(
      new Option("--tools <set>", "add the tools that list, run, mend and save the project's tests").choices(["tests"]),
    )
    .option("--allow-drive", "allow actions, navigation, requests and page code")
    .option("--allow-host-read", "allow reading files inside the root: playbooks, uploads, baselines")
    .option("--allow-host-write", "allow writing new files inside the root, and purging a profile")
    .option("--allow-env <names>", "with --allow-host-read, the variables that ${env.NAME} may read", repeated)
    .option("--allow-origins <list>", "the only hosts and origins that may be reached", repeated)
    .option("--allow-resources <list>", "further ones, for anything but a tab's own document", repeated)
    .option("--root <folder>", "where paths must stay (default: the working folder, unless it is / or your home)")
    .option("--headful", "show the browser's window")
    .addOption(chromiumOnlyOption())
    .addOption(runtimeOption())
    .option("--base-url <url>", "where relative URLs start")
    .addOption(configOption())
    .addHelpText(
      "after",
      "\nLists take commas. Each --allow flag is also a variable, such as SNAPREF_MCP_ALLOW_DRIVE=1.",
    )
    .action((flags: Flags) => serve(flags).finally(exitSoon));
}

async function serve(flags: Flags): Promise<void> {
  const { headful, browser, runtime, baseUrl, config } = flags;
  if (withEnvironment(flags).browser === "firefox") throw portRefusal();
  const plain = { caller: callerFrom(flags, process.env), opening: { headful, browser, runtime, baseUrl, config } };
  const { tools, ...options } = flags.tools
    ? (await import("../../agent/index.ts")).withTests(plain)
    : { ...plain, tools: [] };
  // A stray rejection, perhaps in a user's verb, is no reason to lose the client's session.
  process.on("unhandledRejection", (reason) => console.error(reason));
  const { serveMcp } = await import("../../agent/index.ts");
  await serveMcp(new Connection(options), tools, listenForInterrupts());
}
