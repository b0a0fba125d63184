import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { count, formatDuration } from "../../../../base/index.ts";
import { isFailedRequest } from "../../../../browser/index.ts";
import type { StepResult, Trace } from "../../../../dsl/index.ts";
import { Badge, Mark, Time } from "../parts/badges.tsx";
import { chooseByKey } from "../parts/choices.tsx";
import { revealIn } from "../parts/scrolling.ts";
import { statusOf } from "./words.ts";

const NOTABLE_WAIT_MS = 100;

/** For each step's index, the requests that failed and the errors that the page logged while it ran. */
function faultsByStep(trace: Trace | undefined): Map<number, string[]> {
  const faults = new Map<number, string[]>();
  const tally = (entries: { step: number }[], noun: string): void => {
    const amounts = new Map<number, number>();
    for (const { step } of entries) amounts.set(step, (amounts.get(step) ?? 0) + 1);
    for (const [step, amount] of amounts) faults.set(step, [...(faults.get(step) ?? []), count(amount, noun)]);
  };
  tally(trace?.requests.filter(isFailedRequest) ?? [], "failed request");
  // The browser's own entries repeat the failed requests.
  tally(trace?.console.filter(({ level, kind }) => level === "error" && kind !== "log") ?? [], "error");
  return faults;
}

function notesOf(step: StepResult): string[] {
  const has = (role: string): boolean => step.attachments?.some((file) => file.role === role) ?? false;
  const waited = step.waited?.duration_ms ?? 0;
  return [
    step.teardown && "teardown",
    has("download") && "download",
    ...Object.keys(step.captured ?? {}).map((name) => `captured ${name}`),
    (step.screenshot !== undefined || has("actual")) && "picture",
    has("video") && "video",
    waited >= NOTABLE_WAIT_MS && !step.overlays && `waited ${formatDuration(waited)}`,
  ].filter((note) => typeof note === "string");
}

function StepTitle({ step: { label, title, verb } }: { step: Pick<StepResult, "label" | "title" | "verb"> }): VNode {
  if (label !== undefined) return <span class="step-title">{label}</span>;
  const rest = title.startsWith(verb) ? title.slice(verb.length) : title;
  return (
    <code class="step-title">
      {rest !== title && <b>{verb}</b>}
      {rest}
    </code>
  );
}

/** The steps' rows, with those of each `retry` at this depth in a group. */
function grouped(steps: StepResult[], depth: number, row: (step: StepResult) => VNode): VNode[] {
  const groupOf = (step: StepResult | undefined): number | undefined => step?.retries?.[depth]?.first;
  return steps.flatMap((step, at) => {
    const group = step.retries?.[depth];
    if (!group) return row(step);
    if (groupOf(steps[at - 1]) === group.first) return [];
    const title = group.try === 1 ? "retry, first try" : `retry, last of ${group.try} tries`;
    const members = steps.filter((other) => groupOf(other) === group.first);
    return (
      <div class="step-group" role="group" aria-label={title}>
        <p class="group-title" aria-hidden="true">
          {title}
        </p>
        {grouped(members, depth + 1, row)}
      </div>
    );
  });
}

interface StepListProps {
  steps: StepResult[];
  trace?: Trace;
  chosen?: StepResult;
  /** The index of the first step at which the attempts differ. */
  differsAt?: number;
  /** The step that has begun, in a test that is still running. */
  running?: Pick<StepResult, "index" | "title">;
  /** What stands in place of an empty list. */
  empty?: string;
  onChoose: (index: number) => void;
}

export function StepList({
  steps,
  trace,
  chosen,
  differsAt,
  running,
  empty = "No step ran.",
  onChoose,
}: StepListProps): VNode {
  const list = useRef<HTMLDivElement>(null);
  const faults = useMemo(() => faultsByStep(trace), [trace]);
  const users = new Map(trace?.steps.flatMap(({ index, user }) => (user === undefined ? [] : [[index, user]])));
  const option = (): HTMLElement | null | undefined => list.current?.querySelector("[aria-selected=true]");
  useLayoutEffect(() => scrollTo(0, 0), []);
  // The arrow keys go on from the chosen step, also when the address or the timeline chose it.
  useLayoutEffect(() => {
    const { activeElement } = document;
    if (activeElement === document.body || list.current?.contains(activeElement))
      option()?.focus({ preventScroll: true });
  }, [chosen]);
  // The trace's badges make rows taller, so the step may need bringing back.
  useLayoutEffect(() => revealIn(list.current, option()), [chosen, trace, differsAt]);
  useLayoutEffect(() => {
    if (!chosen) revealIn(list.current, list.current?.lastElementChild);
  }, [running?.index, steps.length]);
  const row = (step: StepResult): VNode => (
    <div
      class={`step ${statusOf(step)}`}
      role="option"
      aria-selected={step === chosen}
      tabIndex={step === (chosen ?? steps[0]) ? 0 : -1}
      onClick={() => onChoose(step.index)}
    >
      <Mark kind={statusOf(step)} />
      <span class="count">{step.index + 1}</span>
      <div>
        <StepTitle step={step} />
        <span class="badges">
          {step.index === differsAt && <Badge tone="flaky">first difference</Badge>}
          {faults.get(step.index)?.map((fault) => (
            <Badge tone="failed">{fault}</Badge>
          ))}
          {step.warnings && <Badge tone="flaky">{count(step.warnings.length, "warning")}</Badge>}
          {users.has(step.index) && <Badge tone="project">as {users.get(step.index)}</Badge>}
          {notesOf(step).map((note) => (
            <Badge>{note}</Badge>
          ))}
        </span>
        {step.overlays?.map(({ when, steps: parts }) => (
          <div class="step-group">
            <p class="group-title">overlay {when}</p>
            {parts.map(({ ok, title }) => (
              <p class="part">
                <Mark kind={ok ? "passed" : "failed"} /> {title}
              </p>
            ))}
          </div>
        ))}
      </div>
      <Time ms={step.duration_ms} />
    </div>
  );
  return (
    <section class="panel steps" aria-label="Steps">
      <h2 class="panel-head">
        Steps <span class="count">{steps.length}</span>
      </h2>
      {steps.length === 0 && !running ? (
        <p class="empty">{empty}</p>
      ) : (
        <div class="panel-body" role="listbox" aria-label="Steps" ref={list} onKeyDown={chooseByKey}>
          {grouped(steps, 0, row)}
          {running && (
            <div class="step running" role="option" aria-selected={false} tabIndex={-1}>
              <span class="mark spinner" role="img" aria-label="running" />
              <span class="count">{running.index + 1}</span>
              <StepTitle step={{ title: running.title, verb: running.title.split(" ", 1).join() }} />
            </div>
          )}
        </div>
      )}
    </section>
  );
}
