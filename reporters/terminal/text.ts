// Pages and playbooks choose much of what is printed. Their text must stay text, in a terminal and in a CI log.
import picocolors from "picocolors";
import { count, cut } from "../../base/index.ts";
import type { Counts } from "../events.ts";

type Style = "bold" | "dim" | "inverse" | "red" | "green" | "yellow" | "cyan" | "gray";
/** Spelt out, because picocolors is bundled: the package's published types cannot import it. */
export type Colors = Record<Style, (text: string | number | undefined) => string>;

export const NO_COLORS: Colors = picocolors.createColors(false);

export function colorsFor(stream: { isTTY?: boolean }): Colors {
  const { NO_COLOR, FORCE_COLOR, TERM, GITHUB_ACTIONS } = process.env;
  if (NO_COLOR || FORCE_COLOR === "0" || FORCE_COLOR === "false") return NO_COLORS;
  return picocolors.createColors(Boolean(FORCE_COLOR || GITHUB_ACTIONS || (stream.isTTY && TERM !== "dumb")));
}

export const LOOKS: Record<keyof Counts, { mark: string; color: "red" | "yellow" | "green" | "gray" }> = {
  passed: { mark: "✓", color: "green" },
  failed: { mark: "×", color: "red" },
  invalid: { mark: "!", color: "red" },
  flaky: { mark: "~", color: "yellow" },
  resumed: { mark: "~", color: "yellow" },
  quarantined: { mark: "×", color: "yellow" },
  skipped: { mark: "↓", color: "gray" },
  not_run: { mark: "·", color: "gray" },
};

const ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": " " };

/** One line of at most about `max` characters, with control characters and direction overrides spelled out. */
export function printable(text: string, max = 300): string {
  const spelled = text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu,
    (character) => ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return cut(spelled, max);
}

/** GitHub obeys `::` at the start of a line and `##[` anywhere in one; Azure and TeamCity have their own `##name[`. */
export function withoutCiCommands(text: string): string {
  return text.replace(/^([^\S\n]*)::/gm, "$1\\::").replace(/##(vso|teamcity)?\[/gi, "##$1\\[");
}

/** The first lines that fit in `maxBytes`, and then how many did not. */
export function fit(lines: readonly string[], maxBytes: number): string[] {
  let used = 0;
  const over = lines.findIndex((line) => (used += Buffer.byteLength(line) + 16) > maxBytes);
  const kept = Math.max(over, 1);
  if (over < 0 || kept === lines.length) return [...lines];
  return [...lines.slice(0, kept), `… ${count(lines.length - kept, "more line")}`];
}

/** `lines` in a column, with `label` to the left of the first. */
export function labelled(label: string, lines: readonly string[], colors: Colors): string[] {
  return lines.map((line, index) => `  ${index === 0 ? colors.dim(label.padEnd(11)) : " ".repeat(11)} ${line}`);
}

export function badge(text: string, color: "red" | "yellow" | "green" | "gray" | "cyan", colors: Colors): string {
  return colors.bold(colors.inverse(colors[color](` ${text} `)));
}
