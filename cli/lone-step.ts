import path from "node:path";
import { LazyBrowser } from "../project/browsers/source.ts";
import { Deadline } from "../base/time/deadline.ts";
import { EnvironmentError } from "../base/errors.ts";
import { DEFAULT_LIMITS } from "../base/limits.ts";
import { createCall } from "../dsl/engine/call.ts";
import { invokeWritten } from "../dsl/engine/run-steps.ts";
import { createRegistry } from "../dsl/step/registry.ts";
import { Session } from "../dsl/engine/session.ts";
import type { StepOutcome } from "../sessions/client/protocol.ts";
import { stepOutcome } from "../sessions/operations/step-outcome.ts";
import { listenForInterrupts } from "./interrupts.ts";
import { EXIT } from "./output.ts";

/** Runs one step in a signed-out browser that ends with it. No config is read. */
export async function runLoneStep(step: Record<string, unknown>): Promise<StepOutcome> {
  // Exiting ends the browser and removes its profile.
  listenForInterrupts().addEventListener("abort", () => process.exit(EXIT.interrupted));
  const browser = new LazyBrowser();
  const session = new Session({
    verbs: createRegistry(),
    settings: {
      outputFolder: process.cwd(),
      artifactFolder: path.resolve("snapref-results"),
      screenshotMode: "viewport",
      baselines: "compare",
      limits: DEFAULT_LIMITS,
    },
    openContext: (options) => browser.newContext(options),
  });
  try {
    const call = createCall(session, { parent: new Deadline(Infinity) });
    const outcome = await invokeWritten(step, call);
    if (outcome.error instanceof EnvironmentError) throw outcome.error;
    return stepOutcome(outcome, call);
  } finally {
    await session.close();
    await browser.close();
  }
}
