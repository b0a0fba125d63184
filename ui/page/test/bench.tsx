import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { Enlarger, ErrorView, StepList, Time, viewsOf } from "../../../reporters/html/page/index.ts";
import type { Details, ListedTest, Standing, Suite } from "../../protocol.ts";
import { LivePanel } from "../live/live-panel.tsx";
import { SourcePanel, type Spot } from "../source/source-panel.tsx";
import { failureIn, Mends } from "./mends.tsx";
import { Recording } from "./recording.tsx";

const COMPARED = ["Expected", "Actual", "Difference"];

interface BenchProps {
  suite: Suite;
  test: ListedTest;
  details: Details;
  doing: NonNullable<Standing["doing"]>;
}

/** A test that is under way: its steps, its live page and its source, and at a pause what went wrong. */
export function Bench({ suite, test, details, doing }: BenchProps): VNode {
  const attempt = doing === "paused" || doing === "recording" ? details.result?.attempts.at(-1) : undefined;
  const steps = attempt?.steps ?? details.steps ?? [];
  const running = doing === "running" ? details.current : undefined;
  const failure = doing === "paused" ? failureIn(details) : undefined;
  const error = failure?.step.error;
  const [index, setIndex] = useState<number>();
  const [enlarged, setEnlarged] = useState<"stage" | "source">();
  useLayoutEffect(() => setIndex(undefined), [doing]);
  const chosen = steps.find((step) => step.index === index);

  const spot = (position: Spot["position"] | undefined, tone: Spot["tone"]): Spot[] =>
    position ? [{ position, tone }] : [];
  const spots = [
    ...spot(failure?.step.position, "failed"),
    ...(chosen && chosen === failure?.step ? [] : spot((chosen ?? running)?.position, "current")),
  ];
  const views = attempt && failure ? viewsOf(attempt, failure.step) : [];
  const compared = views.flatMap((view) => (view.kind === "picture" && COMPARED.includes(view.name) ? view : []));
  const enlarger = (panel: "stage" | "source"): VNode => (
    <Enlarger isOn={enlarged === panel} onClick={() => setEnlarged(enlarged === panel ? undefined : panel)} />
  );
  return (
    <main class={`bench ${enlarged ? `wide-${enlarged}` : ""}`}>
      <div class="story">
        <StepList
          steps={steps}
          chosen={chosen ?? failure?.step}
          running={running}
          empty="No step has run yet."
          onChoose={setIndex}
        />
        {doing === "recording" && <Recording />}
        {failure && error && (
          <section class="panel details" aria-label="Failure" tabIndex={0}>
            <h2 class="panel-head">
              <span class="grows">Step {failure.step.index + 1} failed</span> <Time ms={failure.step.duration_ms} />
            </h2>
            <div class="stack">
              <Mends id={test.id} failure={failure} then="resume" />
              <ErrorView
                error={{
                  ...error,
                  position: error.position ?? failure.step.position,
                  // The offer above says these better.
                  meant: failure.meant ? undefined : error.meant,
                  hint: failure.mendable?.baseline ? undefined : error.hint,
                }}
              />
            </div>
          </section>
        )}
      </div>
      <LivePanel
        id={test.id}
        doing={doing}
        mendable={failure?.mendable?.target === undefined ? undefined : failure.mendable}
        meant={failure?.meant?.target}
        compared={compared}
      >
        {enlarger("stage")}
      </LivePanel>
      <SourcePanel
        suite={suite}
        file={test.file}
        positions={steps.map(({ position }) => position)}
        spots={spots}
        locked={doing === "recording" ? "Finish the recording to edit" : undefined}
        followsEnd={doing === "recording" && !chosen}
      >
        {enlarger("source")}
      </SourcePanel>
    </main>
  );
}
