// Commands that are one verb under a name of their own: its fields are their options, and its value is their output.
import { type Command, Option } from "commander";
import { SnaprefError } from "../base/index.ts";
import type { Fields } from "../dsl/index.ts";
import { callSession, OWN_GRANTS, type StepOutcome } from "../sessions/index.ts";
import { exitSoon } from "./interrupts.ts";
import { printJson, printLine, printNotice, printWarning, reportError } from "./output.ts";
import { type CommandNotes, logged } from "./session-command.ts";

export function printOutcome({ result, output, text }: StepOutcome, notes: CommandNotes): void {
  result.notices?.forEach(printNotice);
  result.warnings?.forEach(printWarning);
  if (!result.error) return text === undefined ? printJson(output) : printLine(text);
  notes.failure = SnaprefError.fromData(result.error);
  reportError(notes.failure);
}

/** Adds an option for each field, and `--timeout`. Returns a reader of those that were given, as a step's keys. */
export function addFieldOptions(command: Command, fields: Fields): () => Record<string, unknown> {
  const all: Fields = { ...fields, timeout: { kind: "duration", description: "How long it may take in all." } };
  const options = Object.entries(all).map(([name, { type, kind, items, enum: own, description = "" }]) => {
    const choices = own ?? items?.enum;
    const value =
      type === "boolean" ? "" : ` <${(kind ?? items?.kind ?? (choices ? "name" : "text")).replace("output-", "")}>`;
    const help = description
      .replace(/^./, (first) => first.toLowerCase())
      .replace(/\.$/, "")
      .replace(". By", "; by");
    const option = new Option(
      `--${name.replaceAll("_", "-")}${value}`,
      `${help}${choices ? ` (${choices.join(", ")})` : ""}${type === "array" ? "; repeatable" : ""}`,
    );
    if (type === "array")
      option.argParser((text, earlier?: string[]) => [
        ...(earlier ?? []),
        ...(choices ? text.split(/\s*,\s*/) : [text]),
      ]);
    command.addOption(option);
    return { name, option };
  });
  return () =>
    Object.fromEntries(
      options
        .map(({ name, option }): [string, unknown] => [name, command.getOptionValue(option.attributeName())])
        .filter(([, value]) => value !== undefined),
    );
}

/** Runs the step in the named session, or with no name in a browser of its own. */
export function runVerbCommand(
  command: Command,
  step: Record<string, unknown>,
  chooseSession: () => Promise<string | undefined> | string | undefined,
): Promise<void> {
  return logged(command.name(), { isPrivate: true }, async (notes) => {
    const name = (notes.session = await chooseSession());
    const outcomes =
      name === undefined
        ? await (await import("./lone-step.ts")).runLoneStep(step)
        : await callSession(name, "steps", { steps: [step], cwd: process.cwd(), grants: OWN_GRANTS });
    for (const outcome of outcomes) printOutcome(outcome, notes);
  }).finally(exitSoon);
}
