import type { VNode } from "preact";
import { formatDuration } from "../../../../base/index.ts";
import { isFailedRequest } from "../../../../browser/index.ts";
import type { StepResult, Trace } from "../../../../dsl/index.ts";
import { statusOf } from "./words.ts";

const MOST_REQUESTS = 300;
const LANES = 3;

interface Span {
  step: StepResult;
  start: number;
  end: number;
}

/** With no trace, the steps are laid end to end. */
function spansOf(steps: StepResult[], trace: Trace | undefined): Span[] {
  const traced = new Map(trace?.steps.map((step) => [step.index, step]));
  let last = 0;
  return steps.map((step) => {
    const { start, end } = traced.get(step.index) ?? { start: last, end: last + step.duration_ms };
    last = end;
    return { step, start, end };
  });
}

/** Round times, about eight of them. */
function ticksUpTo(total: number): number[] {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, total / 8)));
  const gap = power * ([1, 2, 5].find((factor) => total / (power * factor) <= 8) ?? 10);
  return Array.from({ length: Math.ceil((total * 0.95) / gap) }, (_, index) => index * gap);
}

interface TimelineProps {
  steps: StepResult[];
  trace?: Trace;
  chosen: StepResult;
  onChoose: (index: number) => void;
}

/** When each step and request ran. It repeats the lists for the eye and the mouse, so screen readers skip it. */
export function Timeline({ steps, trace, chosen, onChoose }: TimelineProps): VNode {
  const spans = spansOf(steps, trace);
  const total = spans.reduce((latest, { end }) => Math.max(latest, end), 1);
  const share = (time: number): string => `${(Math.min(time, total) / total) * 100}%`;
  const place = (start: number, end: number): Record<string, string> => ({
    left: share(start),
    width: share(Math.min(end, total) - start),
  });
  const requests = trace?.requests.filter((request, index) => index < MOST_REQUESTS || isFailedRequest(request)) ?? [];
  return (
    <div class="timeline" aria-hidden="true">
      <div class="track">
        {ticksUpTo(total).map((time) => (
          <span class="tick" style={{ left: share(time) }}>
            {formatDuration(time)}
          </span>
        ))}
        {spans.map(({ step, start, end }) => (
          <span
            class={`span ${statusOf(step)} ${step === chosen ? "chosen" : ""}`}
            style={place(start, end)}
            title={`${step.index + 1}. ${step.label ?? step.title}`}
            onClick={() => onChoose(step.index)}
          >
            <span>{`${step.index + 1} ${step.label ?? step.title}`}</span>
          </span>
        ))}
        {requests.map((request, index) => (
          <span
            class={`request-span ${isFailedRequest(request) ? "failed" : "project"}`}
            style={{ ...place(request.time, request.end ?? total), "--lane": index % LANES }}
            title={`${request.method} ${request.url}`}
          />
        ))}
      </div>
    </div>
  );
}
