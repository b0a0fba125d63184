import { type Deadline, type Look, poll, SnaprefError, Unmet } from "../../base/index.ts";
import { unlessGone } from "../driver/errors.ts";
import { describeQuery } from "../targets/describe-query.ts";
import { locate } from "../targets/locate.ts";
import type { Page } from "./page.ts";

/** The longest wait after each failed look. A change of the document ends it early. */
const PAUSES_MS = [0, 16, 16, 30, 50, 50, 100];
/** Looks that follow a change at once. After these, a page that never rests would keep a core busy. */
const EAGER_LOOKS = 8;
const RESTLESS_PAUSE_MS = 20;

/** Looks at the page until `look` is met. A document that goes away during a look counts as "not yet". */
export function pollPage<T>(page: Page, deadline: Deadline, what: string, look: Look<T>): Promise<T> {
  async function pause(ms: number, tries: number): Promise<void> {
    if (tries >= EAGER_LOOKS) await deadline.sleep(Math.min(RESTLESS_PAUSE_MS, ms));
    // The page's timers may be stopped, so ours bounds the wait.
    await deadline.atMost(ms, Promise.race([page.main.call("changed", ms), page.context.changes.next()]));
  }
  return poll(deadline, what, { pausesMs: PAUSES_MS, pause }, async (tries) => {
    page.throwIfUnusable();
    await page.parsed(page.main, deadline);
    deadline.waitingFor(what, () => page.notAnswering());
    try {
      return await look(tries);
    } catch (error) {
      if (page.ended) throw page.ended;
      return unlessGone(error) ?? new Unmet(() => page.notAnswering());
    }
  });
}

/** Waits, once per loaded page, for the config's `ready` target. */
export async function awaitReadyTarget(page: Page, deadline: Deadline): Promise<void> {
  const { ready } = page.context.options;
  if (!ready || (page.readyIn === page.main.documentId && !page.main.pending)) return;
  const target = describeQuery(ready);
  await pollPage(page, deadline, `the ready target ${target}`, async () => {
    const { documentId, url, unreachable } = page.main;
    if (/^https?:/.test(url) && !unreachable && (await locate(page, ready, deadline)).elements.length === 0) {
      const hint = "the config's `ready` must show on every page that a playbook loads";
      return new Unmet(
        () =>
          new SnaprefError("timeout", `${page.context.showUrl(url)} never became ready: nothing matches ${target}`, {
            hint,
          }),
      );
    }
    page.readyIn = documentId;
    return undefined;
  });
}

/** As `pollPage`, once the config's `ready` target shows in the current document. */
export async function retry<T>(page: Page, deadline: Deadline, what: string, look: Look<T>): Promise<T> {
  await awaitReadyTarget(page, deadline);
  return pollPage(page, deadline, what, look);
}
