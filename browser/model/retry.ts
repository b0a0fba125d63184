import type { Deadline } from "../../base/time/deadline.ts";
import type { SnaprefError } from "../../base/errors.ts";
import { unlessGone } from "../cdp/session.ts";
import type { Page } from "./page.ts";
import { awaitReadyTarget } from "../targets/ready.ts";

/** The longest wait after each failed look. A change of the document ends it early. */
const PAUSES_MS = [0, 16, 16, 30, 50, 50, 100];
/** Looks that follow a change at once. After these, a page that never rests would keep a core busy. */
const EAGER_LOOKS = 8;
const RESTLESS_PAUSE_MS = 20;

/** "Not yet". If it is still so when time runs out, `explain` gives the step's error. */
export class Unmet {
  readonly explain: () => SnaprefError | Promise<SnaprefError>;

  constructor(explain: Unmet["explain"]) {
    this.explain = explain;
  }
}

export type Look<T> = (tries: number) => Promise<T | Unmet>;

async function pause(page: Page, tries: number, deadline: Deadline): Promise<void> {
  const ms = Math.min(PAUSES_MS[tries] ?? 100, Math.ceil(deadline.remainingMs) + 1);
  if (ms === 0) return;
  if (tries >= EAGER_LOOKS) await deadline.sleep(Math.min(RESTLESS_PAUSE_MS, ms));
  // The page's timers may be stopped, so ours bounds the wait.
  await deadline.atMost(ms, Promise.race([page.main.call("changed", ms), page.context.changes.next()]));
}

/** Looks at the page until `look` is met. The last look always finishes, so an error says how the page really was. */
export function poll<T>(page: Page, deadline: Deadline, what: string, look: Look<T>): Promise<T> {
  return deadline.finishing(async () => {
    for (let tries = 0; ; tries++) {
      page.throwIfUnusable();
      await page.parsed(page.main, deadline);
      deadline.waitingFor(what, () => page.notAnswering());
      const result = await look(tries).catch((error: unknown) => {
        if (page.ended) throw page.ended;
        return unlessGone(error) ?? new Unmet(() => page.notAnswering());
      });
      if (!(result instanceof Unmet)) return result;
      if (deadline.isUp) throw deadline.withWait(await result.explain(), what);
      await pause(page, tries, deadline);
    }
  });
}

/** As `poll`, once the config's `ready` target shows in the current document. */
export async function retry<T>(page: Page, deadline: Deadline, what: string, look: Look<T>): Promise<T> {
  await awaitReadyTarget(page, deadline);
  return poll(page, deadline, what, look);
}
