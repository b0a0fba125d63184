// Runs a test for `snapref fix`: a target that finds nothing is replaced as the test goes, so that one replay tries
// all of a test's repairs and repeats its effects only once.
import { Deadline, readText, type SnaprefError, Unmet } from "../../base/index.ts";
import { describeQuery, missing, type Page, type Query, retry } from "../../browser/index.ts";
import { type Call, checksAbsence, type Observer, type Outcome, type ReadyStep } from "../../dsl/index.ts";
import type { WrittenTarget } from "./editing/target-edit.ts";
import { targetText } from "./editing/target-text.ts";
import { namedTargetIn } from "./matching/rewrite.ts";
import { explainLoss, findsAny, suggest, type Suggestion } from "./matching/suggest.ts";
import { type MemoryOrder, readMemory, type Remembered } from "./memory.ts";
import { recall, StepsSoFar, targetsOfStep } from "./step-targets.ts";

const LOOK_MS = 10_000;

/** One use of a target by a step that passed, or that was given a repair. */
export interface TargetUse extends WrittenTarget {
  /** As errors show it, and masked. */
  shown: string;
  /** The step's first line, masked as in a report. */
  sourceLine?: string;
  /** The step holds if the target finds nothing, or the wrong element. */
  isAbsence: boolean;
  repair?: {
    written: unknown;
    /** These three are masked. */
    from: string;
    to: string;
    why: string;
    /** The secrets that the step's file spells out, which a diff must not show. */
    secrets: string[];
  };
}

export class Replay implements Observer {
  readonly uses: TargetUse[] = [];
  readonly #memory: Remembered[];
  /** Its targets are as they were before any repair. */
  readonly #soFar = new StepsSoFar();
  /** For each step and target, when it was first found to be missing. */
  readonly #missedAt = new Map<string, number>();
  #running: TargetUse[] = [];
  /** What was found out about the running step's target, if that did not repair it. */
  #unrepaired: Suggestion | undefined;

  constructor(order: MemoryOrder) {
    this.#memory = readMemory(order);
  }

  async beforeStep(ready: ReadyStep, call: Call): Promise<void> {
    const { verb, fields, step, deadline } = ready;
    this.#soFar.begin(ready, call);
    if (call.inner || !step.position) return;
    this.#unrepaired = undefined;
    const isAbsence = checksAbsence(verb, fields, step.matchers);
    for (const target of targetsOfStep(ready, call)) {
      const { field, order, written, query } = target;
      const use: TargetUse = {
        position: step.position,
        verb: verb.name,
        field,
        order,
        written,
        isAbsence,
        shown: describeQuery(query),
      };
      const seen = isAbsence ? undefined : recall(target, this.#soFar.targets, this.#memory, call);
      if (!isAbsence) this.#soFar.targets.push({ ...target, query: { ...query } });
      const page = call.session.contexts.get(ready.user)?.currentPage;
      if (
        seen &&
        page &&
        !(await deadline.paused(() =>
          this.#appears(use, seen.hidden ? { ...query, includeHidden: true } : query, page, ready, call),
        ))
      ) {
        const suggestion = await deadline.paused(() =>
          Deadline.run(LOOK_MS, "the page", (look) =>
            suggest({
              target,
              seen,
              memory: this.#memory,
              entered: this.#soFar.entered,
              ready,
              call,
              page,
              deadline: look,
            }),
          ),
        );
        use.repair = this.#take(suggestion, use, query, ready, call);
        // The step would wait all over again. A later target, such as where to drop, may show only once the step has begun,
        // and any target once an overlay is dismissed.
        if (!use.repair && suggestion && order === 0 && !call.overlays?.length)
          throw await this.#failure(suggestion, query, page, ready);
        if (!use.repair) this.#unrepaired = suggestion;
      }
      this.#running.push(use);
    }
  }

  explainFailure(error: SnaprefError): void {
    explainLoss(error, this.#unrepaired);
  }

  afterStep({ error }: Outcome, { inner }: Call): void {
    if (inner) return;
    this.uses.push(...this.#running.filter(({ repair }) => repair ?? !error));
    this.#running = [];
  }

  /** Masks last, when every secret is known. */
  afterPlaybook({ session: { redactor }, settings }: Call): void {
    for (const use of this.uses) {
      const { repair, position } = use;
      use.shown = redactor.text(use.shown);
      if (!repair) continue;
      const text = readText(position.file, settings.limits);
      use.sourceLine = position.source && redactor.text(position.source);
      repair.secrets = redactor.spans(text).map(([start, end]) => text.slice(start, end));
      for (const key of ["from", "to", "why"] as const) repair[key] = redactor.text(repair[key]);
    }
  }

  /** A target is lost only when it has had all the time that the step would give it. */
  async #appears(use: TargetUse, query: Query, page: Page, ready: ReadyStep, call: Call): Promise<boolean> {
    const waiting = call.parent.child(ready.deadline.timeoutMs);
    const began = performance.now();
    const found = await retry(page, waiting, describeQuery(query), async () => {
      if (await findsAny(page, query, waiting)) return true;
      return waiting.isUp ? false : new Unmet(() => missing(page, query, waiting, "selector"));
    }).finally(() => waiting.dispose());
    if (!found && !this.#missedAt.has(keyOf(use))) this.#missedAt.set(keyOf(use), began);
    return found;
  }

  #take(
    suggestion: Suggestion | undefined,
    use: TargetUse,
    query: Query,
    ready: ReadyStep,
    call: Call,
  ): TargetUse["repair"] {
    const { repair, meant } = suggestion ?? {};
    // In a `retry`, an element may be missing until a later try.
    const missingForMs = performance.now() - (this.#missedAt.get(keyOf(use)) ?? 0);
    if (!repair || !meant || (call.try && missingForMs < call.try.timeoutMs / 2)) return undefined;
    for (const key of Object.keys(query)) Reflect.deleteProperty(query, key);
    Object.assign(query, repair.query);
    const old = namedTargetIn(use.written) === undefined ? use.written : ready.substitution.value(use.written);
    return { written: repair.written, from: targetText(old), to: meant.target, why: meant.why, secrets: [] };
  }

  async #failure(suggestion: Suggestion, query: Query, page: Page, ready: ReadyStep): Promise<SnaprefError> {
    const errorClass = ready.verb.isCheck ? "assertion" : "selector";
    const error = await Deadline.run(LOOK_MS, "the page", (look) => missing(page, query, look, errorClass));
    explainLoss(error, suggestion);
    return error;
  }
}

const keyOf = ({ position, shown }: TargetUse): string => JSON.stringify([position.file, position.line, shown]);
