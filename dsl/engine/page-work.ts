// Which steps wait for the work that earlier steps set off, and in which tabs.
import type { Deadline } from "../../base/index.ts";
import { awaitReadyTarget, type Waited, type WorkWait } from "../../browser/index.ts";
import type { Step } from "../playbook/playbook.ts";
import { checksAbsence } from "../step/absence.ts";
import type { VerbRegistry } from "../step/registry.ts";
import { type Effect, runsParts } from "../step/verb.ts";
import type { Call } from "./call.ts";
import type { ReadyStep } from "./observer.ts";

const ACTING: readonly (Effect | undefined)[] = [undefined, "interaction", "upload", "download"];
const LEAVING: readonly (Effect | undefined)[] = ["navigation", "reload"];

const HELD_BEFORE_HINT =
  "it held at first, and no longer once the page had finished what earlier steps set off; " +
  "if that first moment is what you mean to check, add wait_for_work: false";
const FOUND_BEFORE_HINT =
  "it was there at first, while the step waited for the page to finish what earlier steps set off; " +
  "to click it without that wait, add wait_for_work: false";

/** Who waits: a step, its `when`, or a script's `visible()`. */
export interface Waiter {
  call: Call;
  user: string | undefined;
  deadline: Deadline;
}

/** Whether the step is an action or a navigation. */
export function acts({ verb, grant }: Pick<ReadyStep, "verb" | "grant">): boolean {
  return grant === "drive" && verb.waitsForWork === undefined && [...ACTING, ...LEAVING].includes(verb.effect);
}

/** Whether the step acts on the page that is there, where something may be in its way. */
export function actsOnPage(ready: ReadyStep): boolean {
  return acts(ready) && ACTING.includes(ready.verb.effect);
}

/** Only a click asks what the action before it made appear. Knowing that takes a look at every element, so these are spared it. */
const withNoClickNext = new WeakSet<Step>();
/** For a check, the action that comes straight after it and is sure to wait for the page's work. */
const actionAfter = new WeakMap<Step, Step>();

/** Notes what follows each step, where that is sure and saves the step work. */
export function foreseeActions(steps: readonly Step[], verbs: VerbRegistry): void {
  let mayClickNext = true;
  let waitingNext: Step | undefined;
  for (const step of steps.toReversed()) {
    if (!mayClickNext) withNoClickNext.add(step);
    const verb = verbs.get(step.verb);
    const isOwnCheck = verb?.isCheck && !verb.isUsers;
    const isPlain = verb && !verb.isUsers && !runsParts(verb) && !step.when && verb.grant === undefined;
    const isAction = !isOwnCheck && isPlain && acts({ verb, grant: "drive" });
    if (!isOwnCheck) mayClickNext = !isAction || verb.clicks !== undefined;
    else if (waitingNext) actionAfter.set(step, waitingNext);
    waitingNext = isAction && step.wait_for_work === undefined ? step : undefined;
  }
}

/** Lets a check ask the page for the work that the action after it waits for. */
export function askAheadOfNext({ step, user, deadline }: ReadyStep, { session, settings }: Call): void {
  const [next, page] = [actionAfter.get(step), session.contexts.get(user)?.currentPage];
  if (next && page && settings.waitForWork !== false)
    session.work.foresee(page, { hasNoClickNext: withNoClickNext.has(next) }, deadline);
}

interface StepCheck {
  matchers: Record<string, unknown> | undefined;
  /** Runs the step once with no time, to learn whether a check for absence holds beforehand. */
  holdsNow(): Promise<boolean>;
}

/** Waits as the step needs. `hint` is for a step that then runs out of time, if the wait may be why. */
export async function awaitWorkBefore(
  ready: ReadyStep,
  call: Call,
  check: StepCheck,
): Promise<{ waited?: Waited; hint?: string }> {
  const { verb, fields, user, deadline } = ready;
  const waiter = { call, user, deadline };
  const { session } = call;
  let hint: string | undefined;
  if (checksAbsence(verb, fields, check.matchers)) {
    const onBusy = async (): Promise<void> => void (hint = (await check.holdsNow()) ? HELD_BEFORE_HINT : undefined);
    return { waited: await awaitWork(waiter, { onPage: true, forAbsence: true, onBusy }), hint };
  }
  if (!acts(ready)) return { waited: verb.waitsForWork ? await awaitWork(waiter, {}) : undefined };
  const page = session.contexts.get(user)?.currentPage;
  const query = verb.clicks?.(fields as never);
  const waited = await awaitWork(waiter, {
    onPage: ACTING.includes(verb.effect),
    hasNoClickNext: withNoClickNext.has(ready.step),
    clickTarget: page && query && { page, query, onFound: () => (hint = FOUND_BEFORE_HINT) },
  });
  session.work.noteAction(page, LEAVING.includes(verb.effect));
  return { waited, hint };
}

/** It opens no browser, and takes none of the step's own time. A step `onPage` first lets a new document arrive. */
export async function awaitWork(
  { call, user, deadline }: Waiter,
  how: WorkWait & { onPage?: boolean },
): Promise<Waited | undefined> {
  const { work, contexts } = call.session;
  const own = contexts.get(user)?.currentPage;
  const last = work.lastPage;
  const popups = last?.context.pages.filter(({ openerId }) => openerId === last.id) ?? [];
  const pages = [...new Set([own, last, ...popups])].flatMap((page) => (page && !page.ended ? [page] : []));
  if (call.settings.waitForWork === false || pages.length === 0) return undefined;
  // Teardown's first step may find the page blocked, and frees it only after this.
  if (how.onPage && own && !own.ended && !own.context.dialogs.current && !call.teardown) {
    await deadline.race(own.parsed(own.main, deadline));
    await awaitReadyTarget(own, deadline);
  }
  return deadline.paused(() => work.wait(pages, { ...how, forgetsAnswered: call.file === undefined }, deadline));
}

/** One step may wait for its `when`, for itself and for its inner steps. */
export function addWaits(first: Waited | undefined, second: Waited): Waited {
  if (!first) return second;
  const gaveUpOn = second.gave_up_on ?? first.gave_up_on;
  const all = [...new Set([...first.for, ...second.for])].slice(0, 10);
  return { duration_ms: first.duration_ms + second.duration_ms, for: all, ...(gaveUpOn && { gave_up_on: gaveUpOn }) };
}
