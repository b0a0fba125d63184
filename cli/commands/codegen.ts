import path from "node:path";
import type { Command } from "commander";
import { count, describeError, EnvironmentError, shownPath, SnaprefError } from "../../base/index.ts";
import { loadProject, type RunOptions } from "../../project/index.ts";
import { readPlace } from "../../runner/index.ts";
import { codegen, NO_ASSERTION } from "../../sessions/index.ts";
import { exitSoon, listenForInterrupts } from "../interrupts.ts";
import { configOption } from "../options/config.ts";
import { chromiumOnlyOption, runtimeOption } from "../options/runtime.ts";
import { EXIT, printJson, printLine, printNotice, printWarning } from "../output.ts";

interface Flags extends Pick<RunOptions, "config" | "connect" | "browser" | "runtime" | "baseUrl"> {
  output: string;
  append?: boolean;
  name?: string;
  login?: string;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("[url]", "where to start, whole or relative to the base URL (default: the base URL)")
    .requiredOption("--output <file>", "the YAML playbook to write; FILE:LINE names one of its tests")
    .option("--append", "run the playbook's steps first, and add to them")
    .option("--name <text>", "the name of a new test (default: from the file's name)")
    .option("--login <name>", "start from a login of the config")
    .option("--connect <url>", "record in a new tab of a running browser, by its CDP URL")
    .addOption(chromiumOnlyOption())
    .addOption(runtimeOption())
    .option("--base-url <url>", "where relative URLs start")
    .addOption(configOption())
    .action((url: string | undefined, flags: Flags) => record(url, flags).finally(exitSoon));
}

const noDisplay = (): SnaprefError =>
  new EnvironmentError(
    "there is no display to open a window on",
    "record in `snapref ui`, which needs none, or give --connect the address of a browser that you can see",
  );

/** A display may be named, and yet not be there. */
const explained = (error: SnaprefError): SnaprefError =>
  error.message.includes("there is no display") ? noDisplay() : error;

async function record(url: string | undefined, flags: Flags): Promise<void> {
  const signal = listenForInterrupts();
  let hasBegun = false;
  const { output, append = false, name, login, json, ...options } = flags;
  const project = await loadProject(options);
  const place = readPlace(output);
  const file = path.resolve(place.file);
  const shown = (own: string): string => shownPath(process.cwd(), own);
  const say = (line: string): void => void process.stderr.write(`${line}\n`);
  const generated = await codegen(
    { project, file, line: place.line, append, url, name, login, signal },
    {
      starting(hasSteps) {
        const { DISPLAY, WAYLAND_DISPLAY } = process.env;
        if (project.connect === undefined && process.platform === "linux" && !DISPLAY && !WAYLAND_DISPLAY)
          throw noDisplay();
        if (hasSteps) say(`Running the steps that ${shown(file)} has.`);
      },
      ready() {
        hasBegun = true;
        say(`Recording to ${shown(file)}. Close the ${project.connect ? "tab" : "window"} or press Ctrl-C to finish.`);
      },
      picked: (target) => (json ? say(target) : printLine(target)),
      trouble(error, what) {
        const { position } = error.details;
        printWarning(
          `${what}: ${position ? `${shown(position.file)}:${position.line}: ` : ""}${describeError(error.toData())}`,
        );
      },
    },
  ).catch((thrown: unknown) => {
    if (hasBegun || !signal.aborted) throw explained(SnaprefError.from(thrown));
    process.exitCode = EXIT.interrupted;
  });
  if (!generated) return printNotice("interrupted before the recording began");
  const { steps, secrets } = generated.recorded;
  const env = secrets.map((secret) => secret.env);
  if (json) printJson({ file: generated.file, steps: steps.length, env });
  if (steps.length === 0) return say("Nothing was recorded.");
  say(`Wrote ${count(steps.length, "step")} to ${shown(generated.file)}.`);
  if (env.length > 0) say(`Before you run it, set ${env.join(", ")} in the environment.`);
  if (!append && !steps.some(({ asserts }) => asserts)) say(NO_ASSERTION);
}
