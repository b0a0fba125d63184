import { Batch, recordEvents, type TelemetryEvent } from "../base/index.ts";
import { attemptEvents } from "../dsl/index.ts";
import type { Reporter } from "./events.ts";

/** Results that end this close together share one write. */
const GATHER_MS = 1000;

export function telemetryReporter(): Reporter {
  const batch = new Batch<TelemetryEvent[]>(GATHER_MS, (events) => recordEvents(events.flat()));
  return {
    onTestEnd({ name, attempts }) {
      for (const attempt of attempts) batch.add(attemptEvents(name, attempt));
    },
    onRunEnd: () => batch.flush(),
  };
}
