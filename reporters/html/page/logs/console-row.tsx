import type { VNode } from "preact";
import type { ConsoleEntry } from "../../../../browser/index.ts";

/** An entry of a trace also knows its step. */
export type Logged = ConsoleEntry & { step?: number };

const TONES: Partial<Record<ConsoleEntry["level"], string>> = { error: "failed", warning: "flaky" };

export function ConsoleRow({ entry: { level, text, url, line, step } }: { entry: Logged }): VNode {
  const place = line ? `${url}:${line}` : url;
  return (
    <li class={`entry logged ${TONES[level] ?? "plain"}`}>
      <span class="outcome">{level}</span>
      <pre>{text}</pre>
      <span class="entry-notes">
        <span title={place}>{place.replace(/^\w+:\/\/[^/]+/, "")}</span>
        {step !== undefined && step >= 0 && <span>step {step + 1}</span>}
      </span>
    </li>
  );
}
