import { recordEvents, type TelemetryEvent } from "../base/index.ts";
import { attemptEvents } from "../dsl/index.ts";
import type { Reporter } from "./events.ts";

/** Results that end this close together share one write. */
const GATHER_MS = 1000;

export function telemetryReporter(): Reporter {
  const gathered: TelemetryEvent[][] = [];
  let timer: NodeJS.Timeout | undefined;
  const write = (): void => {
    clearTimeout(timer);
    timer = undefined;
    if (gathered.length > 0) recordEvents(gathered.splice(0).flat());
  };
  return {
    onTestEnd({ name, attempts }) {
      gathered.push(...attempts.map((attempt) => attemptEvents(name, attempt)));
      timer ??= setTimeout(write, GATHER_MS).unref();
    },
    onRunEnd: write,
  };
}
