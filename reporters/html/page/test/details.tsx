import type { ComponentChildren, VNode } from "preact";
import { formatDuration, withoutIcons } from "../../../../base/index.ts";
import { type AttemptResult, noticesOf, type StepResult, type Trace, warningsOf } from "../../../../dsl/index.ts";
import type { TestResult } from "../../../events.ts";
import { waitInWords, withPaths } from "../../../results.ts";
import { Time } from "../parts/badges.tsx";
import { Command } from "../parts/copy.tsx";
import { ErrorView, Source, Value, WarningText } from "../parts/error.tsx";
import { Facts } from "../parts/facts.tsx";
import { Icon } from "../parts/icon.tsx";
import { useRun } from "../parts/run.ts";

/** The list of steps may cut a longer title. */
const LONGEST_LISTED = 50;

const paragraphs = (texts: string[] = []): VNode[] => texts.map((text) => <p>{text}</p>);

/** The matchers that held. One that did not is told by the step's error. */
function matchedBy({ assert, also_matched = [] }: StepResult): Record<string, ComponentChildren> {
  const held = [...also_matched, ...(assert?.ok ? [assert] : [])];
  return {
    Value: assert?.ok && <Value tone="plain" parts={[assert.actual, "", ""]} />,
    Matched: held.map(({ mode, expected }) => (
      <pre class="value passed matcher">
        <Icon name="check" />
        <b>{mode}</b> {expected === "" ? <i>empty</i> : expected}
      </pre>
    )),
  };
}

export function StepDetails({ test, step, trace }: { test: TestResult; step: StepResult; trace?: Trace }): VNode {
  const run = useRun();
  const { element, error, position, screenshot } = step;
  const traced = trace?.steps.find(({ index }) => index === step.index);
  const site = trace?.pages[traced?.after ?? -1]?.url;
  const waits = traced?.waits?.map((wait) => (
    <p>
      <span class="time">+{formatDuration(Math.max(0, Math.round(wait.time - traced.start)))}</span>{" "}
      <span>{withPaths(wait.for, site)}</span>
    </p>
  ));
  const downloads = step.attachments
    ?.filter(({ role }) => role === "download")
    .map(({ path }) => (
      <a class="file" href={run.linkTo(path)} title={path} download>
        <Icon name="download" /> {path.split("/").at(-1)}
      </a>
    ));
  return (
    <>
      <h2 class="panel-head">
        <span class="grows">Step {step.index + 1}</span> <Time ms={step.duration_ms} />
      </h2>
      <div class="stack">
        {error ? (
          <ErrorView error={{ ...error, position: error.position ?? position }} inTeardown={step.teardown}>
            <Command text={test.rerun} />
          </ErrorView>
        ) : (
          position && <Source position={position} />
        )}
        <Facts
          of={{
            Step: (step.label !== undefined ||
              !position?.source?.includes(step.verb) ||
              step.title.length > LONGEST_LISTED) && <pre>{step.title}</pre>,
            User: traced?.user,
            ...matchedBy(step),
            Element: element && <pre>{`${element.role} ${JSON.stringify(withoutIcons(element.name).trim())}`}</pre>,
            Ref: element?.ref && <pre>{element.ref}</pre>,
            Point: traced?.point && <pre>{`${Math.round(traced.point.x)}, ${Math.round(traced.point.y)}`}</pre>,
            "At first": step.waited && (!waits || step.waited.gave_up_on) && waitInWords(step.waited, site),
            Overlays: step.overlays?.map(({ when, steps }) => (
              <pre>{[when, ...steps.map(({ title }) => `  ${title}`)].join("\n")}</pre>
            )),
            Captured: Object.entries(step.captured ?? {}).map(([name, value]) => (
              <pre>{`${name} = ${JSON.stringify(value, undefined, 2)}`}</pre>
            )),
            Download: downloads,
            Picture: screenshot && `${screenshot.width} × ${screenshot.height}, ${screenshot.mode}`,
            Skipped: step.skipped && (step.notices?.[0] ?? "Its condition did not hold."),
          }}
        />
        {waits && waits.length > 0 && (
          <div class="waits" role="group" aria-label="Waits">
            <h3>What it waited for, in order</h3>
            {waits}
          </div>
        )}
      </div>
    </>
  );
}

interface TestFactsProps {
  test: TestResult;
  attempt?: AttemptResult;
  trace?: Trace;
  /** False when an error above already has the command. */
  withCommand: boolean;
  onStep?: (index: number) => void;
}

/** What is true of the test or its attempt, whichever step is chosen. */
export function TestFacts({ test, attempt, trace, withCommand, onStep }: TestFactsProps): VNode {
  const warnings = attempt ? warningsOf(attempt) : (test.playbook_warnings ?? []);
  const failed = attempt?.steps.find(({ ok }) => !ok);
  const isTraced =
    attempt?.trace ?? attempt?.steps.some((step) => step.attachments?.some(({ role }) => role === "trace"));
  return (
    <div class="stack test-facts">
      <Facts
        of={{
          About: test.description,
          "Failed at": [
            failed && withCommand && (
              <p>
                <button class="link" onClick={() => onStep?.(failed.index)}>
                  Step {failed.index + 1}
                </button>
              </p>
            ),
            failed && attempt?.evidence?.url && <pre>{attempt.evidence.url}</pre>,
          ],
          Warnings: warnings.map((warning) => <WarningText warning={warning} />),
          Notices: paragraphs(noticesOf(attempt)),
          Outputs: attempt?.outputs?.map((row) => <pre>{JSON.stringify(row)}</pre>),
          "Left out": [
            ...(trace?.cuts ?? []),
            ...(test.truncated ? ["Long texts and lists are cut here. The receipt has them whole."] : []),
          ].map((sentence) => <p class="left-out flaky">{sentence}</p>),
          Trace: attempt?.evidence && !isTraced && (
            <p>
              Run with <code>--trace</code> to see the page at every step.
            </p>
          ),
        }}
      />
      {withCommand && <Command text={test.rerun} />}
    </div>
  );
}
