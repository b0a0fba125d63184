// What a trace knows at one step, as plain data: what `snapref trace --json` prints. Steps count from 1 here.
import type {
  StepResult,
  Trace,
  TraceConsoleEntry,
  TracePage,
  TraceRequest,
  TraceStep,
  Content,
  ContentId,
} from "../../dsl/index.ts";
import type { TestResult } from "../events.ts";
import type { Chosen } from "./choose.ts";

export interface MomentRequest extends Omit<TraceRequest, "body" | "answer_body"> {
  body?: Content;
  answer_body?: Content;
  /** It was still open when the step ended. */
  ended_later?: true;
}

export interface TraceMoment {
  format: "snapref.trace-step";
  version: 1;
  test: Pick<TestResult, "id" | "name" | "project" | "repeat" | "status">;
  attempt: number;
  attempts: number;
  steps: ({ number: number } & Pick<StepResult, "title" | "label" | "ok" | "skipped" | "teardown" | "duration_ms">)[];
  step: { number: number } & Pick<StepResult, "position" | "element" | "error"> &
    Partial<Pick<TraceStep, "start" | "end" | "user" | "point" | "waits">>;
  /** Absent while no tab was open. It has no `outline` if no browser could be started to read it. */
  page?: Omit<TracePage, "document"> & { when: "before" | "after"; outline?: string[] };
  console: TraceConsoleEntry[];
  requests: MomentRequest[];
  cuts: string[];
}

/** `outlineOf` reads a recorded page. */
export async function momentOf(
  { test, attempt, attemptNumber, step }: Chosen,
  trace: Trace,
  when: "before" | "after",
  outlineOf: (page: TracePage) => Promise<string[] | undefined>,
): Promise<TraceMoment> {
  const traced = trace.steps.find(({ index }) => index === step.index);
  const { start, end, user, point, waits } = traced ?? {};
  const page = trace.pages[traced?.[when] ?? -1];
  const contentOf = (id: ContentId | undefined): Content | undefined => trace.contents[id ?? -1];
  const soFar = <Entry extends { step: number }>(entries: Entry[]): Entry[] =>
    entries.filter((entry) => entry.step <= step.index).map((entry) => ({ ...entry, step: entry.step + 1 }));
  return {
    format: "snapref.trace-step",
    version: 1,
    test: { id: test.id, name: test.name, project: test.project, repeat: test.repeat, status: test.status },
    attempt: attemptNumber,
    attempts: test.attempts.length,
    steps: attempt.steps.map(({ index, title, label, ok, skipped, teardown, duration_ms }) => ({
      number: index + 1,
      title,
      label,
      ok,
      skipped,
      teardown,
      duration_ms,
    })),
    step: {
      number: step.index + 1,
      position: step.position,
      element: step.element,
      error: step.error,
      start,
      end,
      user,
      point,
      waits,
    },
    page: page && {
      when,
      url: page.url,
      title: page.title,
      time: page.time,
      viewport: page.viewport,
      note: page.note,
      outline: await outlineOf(page),
    },
    console: soFar(trace.console),
    requests: soFar(trace.requests).map((request) => ({
      ...request,
      body: contentOf(request.body),
      answer_body: contentOf(request.answer_body),
      ...((request.end ?? 0) > (end ?? Infinity) && { ended_later: true }),
    })),
    cuts: trace.cuts,
  };
}
