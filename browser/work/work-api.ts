// What a page tells about its unfinished work. Shared with the injected code, so it imports nothing.

/** Our isolated world dispatches the first on `window`, and the script in the page's own world answers with the second. */
export const WORK_QUESTION = "snapref-work?";
export const WORK_ANSWER = "snapref-work!";
/** The name under which that script shows in a stack trace. */
export const WORK_SCRIPT_URL = "snapref-work";

/** A longer timer is no work. Before a check for absence, a debounce counts too. */
export const LONGEST_TIMER_MS = { usual: 100, absence: 600 };

export interface WorkQuestion {
  /** The document is to tell of the scripts that it has just asked for, since the browser may not have yet. */
  withScripts?: boolean;
  longestTimerMs: number;
  /** Nobody will ask what the next action made appear. */
  hasNoClickNext?: boolean;
  /** The wait is over. What is still unfinished, and whatever it starts, no longer counts. */
  giveUp?: boolean;
}

export interface PendingWork {
  kind: "request" | "timer" | "animation" | "task" | "messages" | "script" | "document";
  /** A request's method and URL, a script's or document's URL, the start of a callback's source, or what a task does. */
  name: string;
  /** The type of the event that led to it, if one did. */
  origin?: string;
  delayMs?: number;
  /** For a timer, or a script that has just arrived: how long it will still count as work. */
  dueInMs?: number;
  /** For a part of a loop: which loop, and how long it had been repeating when this part began. */
  loop?: { id: number; ms: number };
}

export interface WorkAnswer {
  pending: PendingWork[];
  /** Counts the messages that the page has posted to itself, as schedulers do to go on in another task. */
  messages: number;
}

/** What a step waited for before it ran. */
export interface Waited {
  duration_ms: number;
  /** Such as `POST https://shop.test/orders`, or `a timer of 40ms`. */
  for: string[];
  /** What was still unfinished when the wait reached its limit. */
  gave_up_on?: string[];
}
