import { stringify } from "yaml";

/** A target on one line, as YAML would have it between braces. */
export function flowText(written: unknown): string {
  return stringify([written], { collectionStyle: "flow", lineWidth: 0, blockQuote: false }).trim().slice(1, -1).trim();
}

/** A target as it is shown to a person. */
export const targetText = (written: unknown): string => (typeof written === "string" ? written : flowText(written));
