import type { Protocol } from "devtools-protocol";
import type { ConsoleMessage, ContextEvents } from "../../driver/browser.ts";
import type { CdpSession } from "../session.ts";
import { thrownBy } from "../tab/world.ts";

const LEVELS: Record<string, ConsoleMessage["level"]> = {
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

export function watchConsole(session: CdpSession, events: ContextEvents): Promise<unknown> {
  session.on("Runtime.consoleAPICalled", ({ type, args, stackTrace }) => {
    if (type === "endGroup" || type === "clear") return;
    const { url = "", lineNumber = -1 } = stackTrace?.callFrames[0] ?? {};
    const [values, hasFormat] = [args.map(argumentText), args[0]?.type === "string"];
    events.logged({ kind: "console", level: LEVELS[type] ?? "log", values, hasFormat, url, line: lineNumber + 1 });
  });
  session.on("Runtime.exceptionThrown", ({ exceptionDetails: details }) => {
    const { url = "", lineNumber } = details;
    events.logged({ kind: "exception", level: "error", values: [thrownBy(details).text], url, line: lineNumber + 1 });
  });
  session.on("Log.entryAdded", ({ entry: { source, level, text, url = "", lineNumber = -1 } }) => {
    // A worker's messages also come from its own session, and the favicon is the browser's request, not the page's.
    if (source === "worker" || url.endsWith("/favicon.ico")) return;
    events.logged({ kind: "log", level: LEVELS[level] ?? "log", values: [text], url, line: lineNumber + 1 });
  });
  const enabled = Promise.all([session.send("Runtime.enable"), session.send("Log.enable")]);
  // Only the top frame is read, and the page would pay for a whole stack at each message, error and request.
  session.post("Runtime.setMaxCallStackSizeToCapture", { size: 1 });
  return enabled;
}
