import path from "node:path";
import { Deadline, EXIT } from "../base/index.ts";
import { createCall, readStep } from "../dsl/index.ts";
import { BrowserSource, createSession, machineChoice } from "../project/index.ts";
import { runShown, type StepOutcome } from "../sessions/index.ts";
import { listenForInterrupts } from "./interrupts.ts";
import { readBrowserChoice } from "./options/browser-choice.ts";

/** Runs one step in a signed-out browser that ends with it. Of the config, only its choice of browser counts. */
export async function runLoneStep(step: Record<string, unknown>): Promise<StepOutcome[]> {
  // Exiting ends the browser and removes its profile.
  listenForInterrupts().addEventListener("abort", () => process.exit(EXIT.interrupted));
  const browsers = BrowserSource.of(machineChoice(await readBrowserChoice({})));
  const setup = { outputFolder: process.cwd(), artifactFolder: path.resolve("snapref-results") };
  const session = createSession({ ...setup, screenshotMode: "viewport", baselines: "compare" }, { browsers });
  try {
    return await runShown([readStep(step, session.verbs)], createCall(session, { parent: new Deadline(Infinity) }));
  } finally {
    await session.close();
    await browsers.close();
  }
}
