// Asks the script in the page's own world what the page has not finished.

import {
  LONGEST_TIMER_MS,
  type PendingWork,
  WORK_ANSWER,
  WORK_QUESTION,
  type WorkAnswer,
  type WorkQuestion,
} from "../../work/work-api.ts";
import { expectAction } from "./appeared.ts";
import { startingScripts } from "./scripts.ts";

/** A page that still posts messages to itself after this many tasks is reported as busy with them. */
const MOST_TASKS = 10;

let channel: MessageChannel | undefined;

/** Undefined in a frame that may run no script. */
function ask(question: WorkQuestion): WorkAnswer | undefined {
  let answer: WorkAnswer | undefined;
  const hear = (event: Event): void => void (answer = JSON.parse((event as CustomEvent<string>).detail) as WorkAnswer);
  addEventListener(WORK_ANSWER, hear);
  dispatchEvent(new CustomEvent(WORK_QUESTION, { detail: JSON.stringify(question) }));
  removeEventListener(WORK_ANSWER, hear);
  return answer;
}

export function hasShortTimers(): boolean {
  const pending = ask({ longestTimerMs: LONGEST_TIMER_MS.usual })?.pending ?? [];
  return pending.some(({ kind, loop }) => kind === "timer" && !loop);
}

/** Lets the tasks run that are already queued, such as a `hashchange` or a framework's next slice of rendering. */
function nextTask({ messages }: WorkAnswer): Promise<unknown> {
  // A message costs far more than a plain task, but only it is sure to queue behind the page's own messages.
  if (messages === 0) return scheduler.postTask(() => {});
  const { port1, port2 } = (channel ??= new MessageChannel());
  return new Promise((resolve) => {
    port1.addEventListener("message", resolve, { once: true });
    port1.start();
    port2.postMessage(null);
  });
}

export async function pendingWork(
  question: WorkQuestion,
  nextAction: number,
  mostTasks: number = MOST_TASKS,
): Promise<PendingWork[]> {
  expectAction(question.hasNoClickNext ? undefined : nextAction);
  let answer = ask(question);
  // Nobody waits for this call, so asking again later could give up on what the next action has started.
  if (question.giveUp) return [];
  for (let tasks = 0; answer; tasks++) {
    if (tasks === mostTasks) return [...answer.pending, { kind: "messages", name: "" }];
    const before = answer.messages;
    await nextTask(answer);
    answer = ask(question);
    if (answer?.messages === before)
      return [...answer.pending, ...parsing(), ...(question.withScripts ? startingScripts() : [])];
  }
  return [];
}

/** A frame that a script has written into may stay "loading" for ever, and has no URL of its own. */
function parsing(): PendingWork[] {
  if (document.readyState !== "loading") return [];
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  return timing?.name.startsWith("http") && !timing.domInteractive ? [{ kind: "document", name: location.href }] : [];
}
