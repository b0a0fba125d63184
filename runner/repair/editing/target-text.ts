import { parse, stringify } from "yaml";
import { messageOf, SnaprefError } from "../../../base/index.ts";

/** A target on one line, as YAML would have it between braces. */
export function flowText(written: unknown): string {
  return stringify([written], { collectionStyle: "flow", lineWidth: 0, blockQuote: false }).trim().slice(1, -1).trim();
}

/** A target as it is shown to a person. */
export const targetText = (written: unknown): string => (typeof written === "string" ? written : flowText(written));

/** The reverse of `targetText`. CSS needs no quotes here, as in `#save`. */
export function readTargetText(text: string): unknown {
  if (!/^\s*[{"']/.test(text)) return text.trim();
  try {
    return parse(text, { prettyErrors: false, logLevel: "error" });
  } catch (error) {
    throw new SnaprefError("usage", `this is not a target: ${messageOf(error)}`, {
      hint: 'write it as in a playbook, such as button "Save" or { role: button, within: dialog }',
    });
  }
}
