// Sending input so that it reaches the intended element or nothing, and waiting for what it sets off.
import type { Deadline } from "../../base/index.ts";
import { isGone } from "../driver/errors.ts";
import { DialogOpen, unlessDialog } from "../model/dialogs.ts";
import type { Frame } from "../model/frame.ts";
import { originError } from "../network/origins.ts";
import { isNotReady, type NotReady } from "../model/page-api.ts";
import type { GuardKind, GuardReport } from "./input-api.ts";
import type { Page } from "../model/page.ts";
import { askAllFrames, askFrame } from "../targets/frames.ts";
import type { ElementHandle, World } from "../model/world.ts";

/** A frame other than the one acted in may be a third party's that happened to move on. */
const OTHER_FRAME_PATIENCE_MS = 5000;

export const MISSED: NotReady = { notReady: "was moved, covered or replaced each time it was about to be pressed" };

/** Tells the user that input was sent and may not have had its effect. */
export type Warn = (text: string) => void;

/** Sends events to the tab, unless the step has ended. */
export function dispatch<T>(page: Page, deadline: Deadline, send: () => Promise<T>): Promise<T> {
  deadline.throwIfEnded();
  return deadline.race(page.context.dialogs.unblocked(send));
}

/** Input may open a dialog or close its own tab; either way the step is done. */
function unlessInterrupted(page: Page, error: unknown): undefined {
  return isGone(error) || page.isClosed ? undefined : unlessDialog(error);
}

/** Runs an action, then waits until any navigation that it started has committed and its document is parsed. */
export async function withNavigation<T>(
  page: Page,
  deadline: Deadline,
  actedIn: Frame,
  action: () => Promise<T>,
): Promise<T> {
  const before = page.frames.all().map((frame) => ({ frame, pending: frame.pending, documentId: frame.documentId }));
  const result = await action();
  const moved = before.filter(
    ({ frame, pending, documentId }) => (frame.pending && frame.pending !== pending) || frame.documentId !== documentId,
  );
  for (const { frame } of moved) {
    const parsed = page.parsed(frame, deadline).catch((error: unknown) => unlessInterrupted(page, error));
    await (frame === page.main || frame === actedIn
      ? parsed
      : deadline.atMost(Math.min(OTHER_FRAME_PATIENCE_MS, deadline.remainingMs / 2), parsed));
  }
  const { lastRefusal } = page.context.interceptor;
  const wasRefused = page.main.unreachable && page.context.options.refuseDocument?.(page.url) !== undefined;
  if (lastRefusal && wasRefused && moved.some(({ frame }) => frame === page.main)) throw originError(lastRefusal);
  return result;
}

/** Sends input that goes wherever the focus or the pointer is. */
export function deliver(page: Page, deadline: Deadline, send: () => Promise<unknown>): Promise<void> {
  return withNavigation(page, deadline, page.main, async () => {
    page.throwIfUnusable();
    deadline.waitingFor("the page to handle the input", () => page.notAnswering());
    try {
      await dispatch(page, deadline, send);
      // Each frame's answer comes after its news of a navigation.
      await deadline.race(askAllFrames(page, deadline, (world) => world.call("document")));
    } catch (error) {
      unlessInterrupted(page, error);
    }
  });
}

/** Makes every other frame swallow input, which could land in one if the layout shifts. */
async function guardOtherFrames(page: Page, own: World, kind: GuardKind, deadline: Deadline): Promise<World[]> {
  const others = page.frames.all().filter((frame) => frame !== own.frame && frame.currentWorld);
  const guarded = others.flatMap((frame) => (frame.busy ? [] : (frame.currentWorld ?? [])));
  await Promise.all(others.map((frame) => askFrame(frame, deadline, (world) => world.call("guard", kind, null))));
  return guarded;
}

/** Sends input that only `element` may receive, and says what the page saw. With `armed`, its own guard is already up;
 * with `swallow`, not even it receives the input. */
export function deliverTo(
  element: ElementHandle,
  { kind, armed, swallow }: { kind: GuardKind; armed?: boolean; swallow?: boolean },
  deadline: Deadline,
  send: () => Promise<unknown>,
): Promise<GuardReport> {
  const { world, node } = element;
  const { page } = world.frame;
  return withNavigation(page, deadline, world.frame, async () => {
    let others: World[] = [];
    let ended = false;
    page.guardReport = undefined;
    try {
      const [own, guarded] = await Promise.all([
        armed ? undefined : world.call("guard", kind, swallow ? null : node),
        guardOtherFrames(page, world, kind, deadline),
      ]);
      others = guarded;
      if (isNotReady(own)) return { outcome: "none" };
      page.throwIfUnusable();
      deadline.waitingFor("the page to handle the input", () => page.notAnswering());
      try {
        await dispatch(page, deadline, send);
        const report = await deadline.race(world.call("endGuard"));
        ended = true;
        if (!isNotReady(report)) return report;
      } catch (error) {
        unlessInterrupted(page, error);
        if (page.isClosed) return page.guardReport ?? { outcome: "hit" };
        if (error instanceof DialogOpen && !(await landedBeforeDialog(page, deadline))) throw error;
      }
      return page.guardReport ?? { outcome: "none" };
    } finally {
      for (const guarded of ended ? others : [world, ...others]) guarded.post("endGuard");
    }
  });
}

/** The guard's report and the news of the dialog travel by different routes, so the report may be a little later. */
async function landedBeforeDialog(page: Page, deadline: Deadline): Promise<boolean> {
  await deadline.atMost(
    1000,
    page.context.changes.until(deadline, () => page.guardReport),
  );
  return page.guardReport?.outcome === "hit";
}
