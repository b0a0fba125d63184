import type { Protocol } from "devtools-protocol";
import { head } from "../../base/text.ts";
import type { CdpSession } from "../cdp/session.ts";
import type { BrowserContext } from "../model/context.ts";
import type { ConsoleEntry } from "./evidence.ts";
import { exceptionText } from "../model/world.ts";

const MOST_KEPT = 1000;
const MOST_EXCEPTIONS = 1000;
/** Kept far longer than shown, so that a secret is whole when it is masked. */
const LONGEST_KEPT = 10_000;
const EVIDENCE = { errors: 50, others: 50, length: 1000 };

const LEVELS: Record<string, ConsoleEntry["level"]> = {
  debug: "debug",
  verbose: "debug",
  info: "info",
  warning: "warning",
  error: "error",
  assert: "error",
};

function previewText({ subtype, properties, overflow }: Protocol.Runtime.ObjectPreview): string {
  // Chrome shortens long texts in a preview, and half a secret could not be masked.
  const valueOf = ({ type, value = "" }: Protocol.Runtime.PropertyPreview): string =>
    type !== "string" ? value : value.length >= 100 && value.includes("…") ? "(long text)" : JSON.stringify(value);
  const parts = properties.map((property) =>
    subtype === "array" ? valueOf(property) : `${property.name}: ${valueOf(property)}`,
  );
  const body = [...parts, ...(overflow ? ["…"] : [])].join(", ");
  return subtype === "array" ? `[${body}]` : `{${body}}`;
}

function argumentText(value: Protocol.Runtime.RemoteObject): string {
  if (value.preview && (value.subtype === undefined || value.subtype === "array")) return previewText(value.preview);
  return value.description ?? String(value.value);
}

/** Joins the arguments as the console does, filling `%s` and its like. */
function messageText(args: Protocol.Runtime.RemoteObject[]): string {
  const [first = "", ...rest] = args.map(argumentText);
  const filled =
    args[0]?.type !== "string"
      ? first
      : first.replace(/%[sdifoOc]/g, (slot) => {
          const value = rest.shift();
          return value === undefined ? slot : slot === "%c" ? "" : value;
        });
  return [filled, ...rest].join(" ");
}

/** A context's console messages and uncaught exceptions. Bounded, errors kept longest, and not yet masked. */
export class ConsoleLog {
  readonly exceptions: ConsoleEntry[] = [];
  #kept: (ConsoleEntry & { number: number })[] = [];
  #total = 0;

  /** How many entries there have been; pass it to `since` later. */
  get total(): number {
    return this.#total;
  }

  since(total: number): ConsoleEntry[] {
    return this.#kept
      .filter(({ number }) => number >= total)
      .map(({ kind, level, text, url, line }) => ({ kind, level, text, url, line }));
  }

  watch(session: CdpSession): Promise<unknown> {
    session.on("Runtime.consoleAPICalled", ({ type, args, stackTrace }) => {
      if (type === "endGroup" || type === "clear") return;
      const { url = "", lineNumber = -1 } = stackTrace?.callFrames[0] ?? {};
      this.#add({ kind: "console", level: LEVELS[type] ?? "log", text: messageText(args), url, line: lineNumber + 1 });
    });
    session.on("Runtime.exceptionThrown", ({ exceptionDetails }) => {
      const { url = "", lineNumber } = exceptionDetails;
      const entry = this.#add({
        kind: "exception",
        level: "error",
        text: exceptionText(exceptionDetails),
        url,
        line: lineNumber + 1,
      });
      if (this.exceptions.length < MOST_EXCEPTIONS) this.exceptions.push(entry);
    });
    session.on("Log.entryAdded", ({ entry: { source, level, text, url = "", lineNumber = -1 } }) => {
      // A worker's messages also come from its own session, and the favicon is the browser's request, not the page's.
      if (source === "worker" || url.endsWith("/favicon.ico")) return;
      this.#add({ kind: "log", level: LEVELS[level] ?? "log", text, url, line: lineNumber + 1 });
    });
    const enabled = Promise.all([session.send("Runtime.enable"), session.send("Log.enable")]);
    // Only the top frame is read, and the page would pay for a whole stack at each message, error and request.
    session.post("Runtime.setMaxCallStackSizeToCapture", { size: 1 });
    return enabled;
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

  #add(entry: ConsoleEntry): ConsoleEntry {
    const bounded = { ...entry, text: head(entry.text, LONGEST_KEPT), url: head(entry.url, LONGEST_KEPT) };
    this.#kept.push({ ...bounded, number: this.#total++ });
    if (this.#kept.length > 3 * MOST_KEPT) this.#kept = this.#newest(MOST_KEPT, MOST_KEPT);
    return bounded;
  }

  #newest(errors: number, others: number): (ConsoleEntry & { number: number })[] {
    return [
      ...this.#kept.filter(({ level }) => level === "error").slice(-errors),
      ...this.#kept.filter(({ level }) => level !== "error").slice(-others),
    ].sort((a, b) => a.number - b.number);
  }
}
