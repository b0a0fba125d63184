import { head } from "../../base/index.ts";
import type { ConsoleMessage } from "../driver/browser.ts";
import type { BrowserContext } from "../model/context.ts";
import { WORK_SCRIPT_URL } from "../work/work-api.ts";
import type { ConsoleEntry } from "./evidence.ts";

const MOST_KEPT = 1000;
const MOST_EXCEPTIONS = 1000;
/** Kept far longer than shown, so that a secret is whole when it is masked. */
const LONGEST_KEPT = 10_000;
const EVIDENCE = { errors: 50, others: 50, length: 1000 };

/** Joins the arguments as the console does, filling `%s` and its like. */
function messageText({ values, hasFormat }: ConsoleMessage): string {
  const [first = "", ...rest] = values;
  const filled = !hasFormat
    ? first
    : first.replace(/%[sdifoOc]/g, (slot) => {
        const value = rest.shift();
        return value === undefined ? slot : slot === "%c" ? "" : value;
      });
  return [filled, ...rest].join(" ");
}

const OUR_FRAME = new RegExp(`\\n +at .*\\b${WORK_SCRIPT_URL}:\\d+:\\d+\\)?`, "g");

/** Our script stands between the page and its timers and requests. A message is placed in the page's own code. */
function withoutOurFrames(whole: string, { url, line }: ConsoleMessage): Pick<ConsoleEntry, "text" | "url" | "line"> {
  const text = whole.replace(OUR_FRAME, "");
  if (url !== WORK_SCRIPT_URL) return { text, url, line };
  const [, caller = "", callerLine = 0] = /\n +at (?:.*\()?(\S+):(\d+):\d+/.exec(text) ?? [];
  return { text, url: caller, line: Number(callerLine) };
}

/** A context's console messages and uncaught exceptions. Bounded, exceptions and errors kept longest, and not yet masked. */
export class ConsoleLog {
  readonly exceptions: ConsoleEntry[] = [];
  #kept: (ConsoleEntry & { number: number })[] = [];
  #total = 0;
  readonly #hooks: ((entry: ConsoleEntry) => void)[] = [];

  /** How many entries there have been; pass it to `since` later. */
  get total(): number {
    return this.#total;
  }

  since(total: number): ConsoleEntry[] {
    return this.#kept
      .filter(({ number }) => number >= total)
      .map(({ kind, level, text, url, line }) => ({ kind, level, text, url, line }));
  }

  /** Whether entries that came after `total` have been dropped. With `errorsOnly`, whether errors may have been. */
  lostSince(total: number, errorsOnly: boolean): boolean {
    const kept = this.since(total);
    if (kept.length === this.#total - total) return false;
    return !errorsOnly || kept.filter(({ level }) => level === "error").length >= MOST_KEPT;
  }

  /** Calls `hook` with each later entry. */
  onEntry(hook: (entry: ConsoleEntry) => void): void {
    this.#hooks.push(hook);
  }

  add(message: ConsoleMessage): void {
    const { text, url, line } = withoutOurFrames(messageText(message), message);
    const { kind, level } = message;
    const entry = { kind, level, text: head(text, LONGEST_KEPT), url: head(url, LONGEST_KEPT), line };
    if (kind === "exception" && this.exceptions.length < MOST_EXCEPTIONS) this.exceptions.push(entry);
    for (const hook of this.#hooks) hook(entry);
    this.#kept.push({ ...entry, number: this.#total++ });
    if (this.#kept.length > 4 * MOST_KEPT) this.#kept = this.#newest(MOST_KEPT, MOST_KEPT);
  }

  evidence(context: BrowserContext): { entries: ConsoleEntry[]; dropped: number } {
    const entries = this.#newest(EVIDENCE.errors, EVIDENCE.others).map(({ kind, level, text, url, line }) => ({
      kind,
      level,
      text: context.show(text, EVIDENCE.length),
      url: context.showUrl(url),
      line,
    }));
    return { entries, dropped: this.#total - entries.length };
  }

  #newest(errors: number, others: number): (ConsoleEntry & { number: number })[] {
    // Exceptions have room of their own, so that a flood of logged errors cannot push one out.
    const messages = this.#kept.filter(({ kind }) => kind !== "exception");
    return [
      ...this.#kept.filter(({ kind }) => kind === "exception").slice(-errors),
      ...messages.filter(({ level }) => level === "error").slice(-errors),
      ...messages.filter(({ level }) => level !== "error").slice(-others),
    ].sort((a, b) => a.number - b.number);
  }
}
