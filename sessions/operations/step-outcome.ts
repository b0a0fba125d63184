import fs from "node:fs";
import path from "node:path";
import { isInside } from "../../base/files/files.ts";
import { isMap } from "../../base/plain-data.ts";
import type { Call, Outcome } from "../../dsl/engine/call.ts";
import type { SessionSettings } from "../../dsl/step/verb.ts";
import type { StepOutcome } from "../client/protocol.ts";

/** A step's outcome as plain, masked data. */
export function stepOutcome(
  { step, result, value, ready }: Outcome,
  { session }: Call,
  format?: "json" | "text",
): StepOutcome {
  const { redactor } = session;
  // After `pick`, the value is no longer the verb's own.
  const verb = step.pick === undefined ? ready?.verb : undefined;
  const name = verb?.valueName ?? "value";
  const masked = name === "url" && typeof value === "string" ? redactor.url(value) : redactor.value(value);
  const bare = { ok: result.ok, skipped: result.skipped, element: result.element };
  const output =
    masked === undefined ? bare : isMap(masked) && verb && verb.matchAs !== "json" ? masked : { [name]: masked };
  if (format !== "text" || !result.ok) return { result, output };
  const text = typeof masked === "string" ? masked : JSON.stringify(masked ?? bare);
  return { result, output, text };
}

/** Moves a screenshot that was given no path from its file into the outcome. */
export function takePicture(outcome: StepOutcome, { outputFolder, artifactFolder }: SessionSettings): StepOutcome {
  const { screenshot } = outcome.result;
  const file = screenshot && path.resolve(outputFolder, screenshot.path);
  if (!file || !isInside(artifactFolder, file)) return outcome;
  const picture = fs.readFileSync(file, "base64");
  fs.rmSync(file);
  const { width, height } = screenshot;
  return { ...outcome, picture, output: { width, height }, text: undefined };
}
