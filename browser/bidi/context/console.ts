import type * as Bidi from "webdriver-bidi-protocol";
import type { ConsoleMessage } from "../../driver/browser.ts";
import type { BidiContext } from "./context.ts";

const LEVELS: Record<string, ConsoleMessage["level"]> = {
  debug: "debug",
  info: "info",
  warn: "warning",
  error: "error",
  assert: "error",
};
/** Firefox sends its own complaints as it sends uncaught errors. */
const BROWSERS_OWN =
  /^(Cross-Origin Request Blocked|Content-Security-Policy|Blocked loading mixed|The resource from|The stylesheet|Loading (failed for|module from)|Firefox can.t establish|The connection to|Cookie |downloadable font|Image corrupt|XML Parsing Error|An invalid form control|The invalid form control|Security Error|Failed to (load|register))/;
const MOST_PARTS = 20;

/** Only the top level of an object is spelt out. */
function valueText(value: Bidi.Script.RemoteValue | string, isInner = false): string {
  if (typeof value === "string") return value;
  if (value.type === "null" || value.type === "undefined") return value.type;
  if (value.type === "string") return isInner ? JSON.stringify(value.value) : value.value;
  if (value.type === "regexp") return `/${value.value.pattern}/${value.value.flags ?? ""}`;
  if (!("value" in value) || value.value === undefined) return value.type;
  if (typeof value.value !== "object") return String(value.value);
  if (isInner || !Array.isArray(value.value)) return value.type;
  const parts = value.value.map((part) =>
    Array.isArray(part) ? `${valueText(part[0])}: ${valueText(part[1], true)}` : valueText(part, true),
  );
  const body = [...parts.slice(0, MOST_PARTS), ...(parts.length > MOST_PARTS ? ["…"] : [])].join(", ");
  return value.type === "array" ? `[${body}]` : `{${body}}`;
}

export function watchConsole(context: BidiContext): void {
  context.session.on("log.entryAdded", (entry) => {
    if (!context.owns(entry.source.context)) return;
    const { url = "", lineNumber = -1 } = entry.stackTrace?.callFrames[0] ?? {};
    const [place, text] = [{ url, line: lineNumber + 1 }, entry.text ?? ""];
    if (!("args" in entry)) {
      const kind = entry.level === "error" && !BROWSERS_OWN.test(text) ? "exception" : "log";
      return context.events.logged({ kind, level: LEVELS[entry.level] ?? "log", values: [text], ...place });
    }
    const { method, args } = entry;
    if (method === "groupEnd" || method === "clear") return;
    // An error comes with no message of its own, which only the entry's text has.
    const values = args.some(({ type }) => type === "error") ? [text] : args.map((value) => valueText(value));
    const hasFormat = args[0]?.type === "string" && values.length === args.length;
    context.events.logged({ kind: "console", level: LEVELS[method] ?? "log", values, hasFormat, ...place });
  });
}
