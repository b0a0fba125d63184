import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { AttemptResult } from "../../../../dsl/index.ts";
import type { TestResult } from "../../../events.ts";
import { lastFailedAttempt } from "../../../results.ts";
import { Logs } from "../logs/logs.tsx";
import { Enlarger } from "../parts/enlarger.tsx";
import { ErrorView } from "../parts/error.tsx";
import { Stage } from "../stage/stage.tsx";
import { hasViews } from "../stage/views.ts";
import { Attempts, useParting } from "./attempts.tsx";
import { StepDetails, TestFacts } from "./details.tsx";
import { StepList } from "./step-list.tsx";
import { Timeline } from "./timeline.tsx";
import { useTrace } from "./use-trace.ts";
import { standingOf } from "./words.ts";

/** What is shown of a test. Attempts and steps count from 1; what is left out is the last failure, or else the end. */
export interface Place {
  attempt?: number;
  step?: number;
  /** The name of one of the stage's views, such as `Before`. */
  view?: string;
}

export interface TestViewProps {
  test: TestResult;
  place: Place;
  onMove: (place: Place) => void;
}

function AttemptView({ test, attempt, place, onMove }: TestViewProps & { attempt: AttemptResult }): VNode {
  const { steps } = attempt;
  const opened = useTrace(attempt);
  const shown = test.attempts.indexOf(attempt) + 1;
  const parting = useParting(test.attempts, shown);
  const [enlarged, setEnlarged] = useState<"stage" | "logs">();
  const enlarger = (panel: "stage" | "logs"): VNode => (
    <Enlarger isOn={enlarged === panel} onClick={() => setEnlarged(enlarged === panel ? undefined : panel)} />
  );
  const wanted = steps.find(({ index }) => index + 1 === place.step);
  const step = wanted ?? steps.find(({ ok }) => !ok) ?? steps.at(-1);
  const onStep = (index: number): void => onMove({ ...place, step: index + 1 });
  const hasStage = hasViews(attempt);
  const layout = enlarged && (hasStage || enlarged === "logs") ? `wide-${enlarged}` : hasStage ? "" : "no-stage";
  return (
    <>
      {test.attempts.length > 1 && (
        <Attempts
          attempts={test.attempts}
          shown={shown}
          parting={parting}
          onChoose={(number) => onMove({ ...place, attempt: number, step: step && step.index + 1 })}
          onStep={onStep}
        />
      )}
      {place.step !== undefined && !wanted && <p class="strip plain">This attempt has no step {place.step}.</p>}
      {step && steps.length > 1 && <Timeline steps={steps} trace={opened.trace} chosen={step} onChoose={onStep} />}
      <div class={`panels ${layout}`}>
        <StepList steps={steps} trace={opened.trace} chosen={step} differsAt={parting?.step} onChoose={onStep} />
        {step && hasStage && (
          <Stage
            attempt={attempt}
            step={step}
            opened={opened}
            language={test.source}
            view={place.view ?? (wanted ? undefined : "Difference")}
            onView={(view) => onMove({ ...place, view })}
          >
            {enlarger("stage")}
          </Stage>
        )}
        <section class="panel details" aria-label="Details" tabIndex={0}>
          {step && <StepDetails test={test} step={step} trace={opened.trace} />}
          <TestFacts test={test} attempt={attempt} trace={opened.trace} withCommand={!step?.error} onStep={onStep} />
        </section>
        <Logs evidence={attempt.evidence} trace={opened.trace} step={step?.index ?? 0}>
          {enlarger("logs")}
        </Logs>
      </div>
    </>
  );
}

/** One test: its steps, the page at the chosen step, and what the page logged and asked for. */
export function TestView({ test, place, onMove }: TestViewProps): VNode {
  const attempt = test.attempts[(place.attempt ?? 0) - 1] ?? lastFailedAttempt(test) ?? test.attempts.at(-1);
  const standing = (test.quarantine || test.skip) && standingOf(test);
  return (
    <main class="test-view">
      {standing && <p class={`strip ${test.quarantine ? "quarantined" : "plain"}`}>{standing}</p>}
      {attempt ? (
        <AttemptView test={test} attempt={attempt} place={place} onMove={onMove} />
      ) : (
        <div class="never-ran stack">
          {test.errors?.map((error) => (
            <ErrorView error={error} />
          ))}
          <TestFacts test={test} withCommand />
        </div>
      )}
    </main>
  );
}
