// The work that the page has started and not finished, and what led to each piece of it.
import { LONGEST_TIMER_MS, type PendingWork, type WorkAnswer, type WorkQuestion } from "../../../work/work-api.ts";
import { currentEvent, now, real } from "./natives.ts";

export interface Work {
  kind: "request" | "timer" | "animation" | "task";
  /** A request's method and URL, a callback's source, or what a task does. */
  name: string;
  delayMs: number;
  began: number;
  /** An interval or a slow loop led to it, and not an action or the page's load. */
  isBackground: boolean;
  /** The type of the event that its chain began in. It tells apart timers that a library has given one source. */
  origin: string;
  /** What it has started. Kept only for an interval, until its first tick is over. */
  offspring?: Work[];
  /** The latest distinct timers and requests that led to it. */
  trail: readonly Ancestor[];
  /** When the loop that it belongs to began. */
  loopSince: number | undefined;
  /** When it was first found to be late. */
  lateSince?: number;
}

interface Ancestor {
  name: string;
  isLong: boolean;
  /** When it first came in this chain, and how often it has come. */
  since: number;
  times: number;
}

const LONGEST_TRAIL = 8;
/** Promises and libraries give unrelated callbacks one source, so a few repeats do not yet make a loop. */
const LOOP_REPEATS = 5;
/** How many awaits in a row still count as a part of the callback before them. */
const MICROTASK_DEPTH = 16;
/** A callback that stays late for this long was cancelled in a way that we cannot see, or its frame is not being drawn. */
const OVERDUE_MS = window === top ? 1000 : 250;
const MOST_REPORTED = 50;

const { timeOrigin } = performance;
const SETTLED = Promise.resolve();

const pending = new Set<Work>();
/** The work of each object that tells of its progress by events, such as an XMLHttpRequest, and of each Response. */
export const workOf: WeakMap<object, Work> = new WeakMap();
/** The work whose callback is running. What that callback starts is its offspring. */
let cause: Work | undefined;
let messages = 0;

export function begin(kind: Work["kind"], name: string, delayMs = 0, parent = currentCause()): Work {
  const began = now();
  const step = `${delayMs} ${name}`;
  const same = parent?.trail.find((ancestor) => ancestor.name === step);
  // A long timer is not waited for. What it goes on to start is, unless it is a part of a loop.
  const isLong = delayMs > LONGEST_TIMER_MS.absence;
  const itself = { name: step, isLong, since: same?.since ?? began, times: (same?.times ?? 0) + 1 };
  // A request for something new is progress, whatever short timers came before it.
  const isProgress = kind === "request" && !same;
  const others = parent?.trail.filter((ancestor) => (isProgress ? ancestor.isLong : ancestor !== same)) ?? [];

  const canLoop = kind === "timer" || kind === "animation";
  const work: Work = {
    kind,
    name,
    delayMs,
    began,
    isBackground: parent?.isBackground === true || (isLong && same !== undefined),
    origin: parent?.origin ?? currentEvent()?.type ?? "",
    trail: [...others.slice(1 - LONGEST_TRAIL), itself],
    loopSince: parent?.loopSince ?? (canLoop && itself.times > LOOP_REPEATS ? itself.since : undefined),
  };
  if (!work.isBackground && !isLong) pending.add(work);
  parent?.offspring?.push(work);
  return work;
}

export function putInBackground(work: Work): void {
  work.isBackground = true;
  pending.delete(work);
}

export function end(work: Work | undefined): void {
  if (work) pending.delete(work);
}

function currentCause(): Work | undefined {
  const target = cause ? undefined : currentEvent()?.target;
  return target ? workOf.get(target) : cause;
}

/** Ends `work` as its callback is about to run. It stays the cause for the promises that follow in the same task. */
export async function finish(work: Work): Promise<void> {
  pending.delete(work);
  cause = work;
  for (let depth = 0; depth < MICROTASK_DEPTH && cause === work; depth++) await SETTLED;
  if (cause === work) cause = undefined;
}

/** Gives a new promise, since a handler on the page's own would hide a rejection that the page does not handle. */
export async function follow(work: Work, promise: unknown, onAnswer?: (answer: Response) => void): Promise<unknown> {
  try {
    const value = await promise;
    if (value instanceof real.Response) {
      workOf.set(value, work);
      onAnswer?.(value);
    }
    return value;
  } finally {
    void finish(work);
  }
}

export function noteMessage(): void {
  if (!cause?.isBackground) messages++;
}

export function answer({ longestTimerMs, giveUp }: WorkQuestion): WorkAnswer {
  const listed: PendingWork[] = [];
  for (const work of pending) {
    const { kind, name, origin, delayMs, began, loopSince } = work;
    // Counted from when we notice, because a long task also makes a timer late.
    if (kind !== "request" && now() > began + delayMs) work.lateSince ??= now();
    if (now() - (work.lateSince ?? Infinity) > OVERDUE_MS) pending.delete(work);
    if (!pending.has(work) || delayMs > longestTimerMs || (kind === "animation" && document.hidden)) continue;

    if (giveUp) putInBackground(work);
    const loop = loopSince === undefined ? undefined : { id: timeOrigin + loopSince, ms: began - loopSince };
    const dueInMs = kind === "timer" ? began + delayMs - now() : undefined;
    // A URL is cut by Node, after its secrets have been masked.
    listed.push({ kind, name: kind === "request" ? name : name.slice(0, 200), origin, delayMs, dueInMs, loop });
  }
  return { pending: listed.slice(0, MOST_REPORTED), messages };
}
