import type { Deadline } from "../../base/index.ts";
import type { BrowserContext } from "./context.ts";

/** A page that has not answered by then is taken to be in a script without end. */
const ANSWER_PATIENCE_MS = 2000;

/** Clears what a failure left in the way: an open dialog, or a script that never ends. Returns whether it was a script. */
export async function unblock(context: BrowserContext, deadline: Deadline): Promise<boolean> {
  const { dialogs, currentPage: page } = context;
  if (dialogs.current) return deadline.race(dialogs.answer(dialogs.current, false)).then(() => false);
  if (!page || page.ended || page.main.pending) return false;
  // Whatever else is wrong with the page is for the step that needs it to say.
  const answer = page.main.call("document").catch(() => true);
  const answered = await deadline.atMost(Math.min(ANSWER_PATIENCE_MS, deadline.remainingMs / 2), answer);
  if (!answered) page.driver.interruptScript?.();
  return !answered;
}
