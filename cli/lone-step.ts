import path from "node:path";
import { EXIT } from "../base/exit-codes.ts";
import { Deadline } from "../base/time/deadline.ts";
import { createCall } from "../dsl/engine/call.ts";
import { readStep } from "../dsl/step/read-step.ts";
import { machineChoice } from "../project/browsers/launch.ts";
import { BrowserSource } from "../project/browsers/source.ts";
import { createSession } from "../project/create-session.ts";
import type { StepOutcome } from "../sessions/client/protocol.ts";
import { runShown } from "../sessions/operations/step-outcome.ts";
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
