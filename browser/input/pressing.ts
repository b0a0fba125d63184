// `focus` and `press`.
import type { Deadline } from "../../base/index.ts";
import { offeringClipboard } from "../clipboard/offering.ts";
import { unlessDialog } from "../model/dialogs.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { isNotReady, type NotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { askAllFrames } from "../targets/frames.ts";
import type { Query } from "../targets/query.ts";
import { retry } from "../model/retry.ts";
import { summarize, withElement } from "../targets/element.ts";
import type { ElementHandle } from "../model/world.ts";
import { deliver, deliverTo } from "./delivery.ts";
import { parseChord } from "./keys.ts";

const TO_FOCUS = { waitingTo: "to take the focus", acting: true, forKeys: true };
const UNFOCUSED: NotReady = { notReady: "does not take or keep the focus" };

async function takeFocus(
  element: ElementHandle,
  forKeys: boolean,
  deadline: Deadline,
): Promise<{ summary: ElementSummary; guarded: boolean } | NotReady> {
  for (let frame = element.world.frame; frame.parent; frame = frame.parent) {
    const inert = await frame.parent.call("frameInertness", frame.id);
    if (inert) return inert;
  }
  deadline.throwIfEnded();
  element.world.frame.page.throwIfUnusable();
  const result = await element.world.call("focus", element.node, forKeys).catch(unlessDialog);
  if (!result) return { summary: summarize(element, { role: "", name: "" }), guarded: false };
  if (isNotReady(result)) return result;
  return result.focused ? { summary: summarize(element, result), guarded: result.guarded } : UNFOCUSED;
}

export function focus(page: Page, query: Query, deadline: Deadline): Promise<ElementSummary> {
  return withElement(page, query, deadline, TO_FOCUS, async (element) => {
    const taken = await takeFocus(element, false, deadline);
    return isNotReady(taken) ? taken : taken.summary;
  });
}

export async function focusedIn(page: Page, deadline: Deadline): Promise<ElementHandle | undefined> {
  const found = await askAllFrames(page, deadline, async (world) => {
    const focused = await world.call("focused");
    return focused && !isNotReady(focused) ? { world, node: focused.node } : undefined;
  });
  return found.find(Boolean);
}

/** Gives the focus back to an element that had it, if that is still there and takes it. */
export async function refocus(element: ElementHandle, deadline: Deadline): Promise<void> {
  await takeFocus(element, false, deadline);
}

async function pressOnce(
  page: Page,
  { key, held }: ReturnType<typeof parseChord>,
  query: Query | undefined,
  deadline: Deadline,
): Promise<ElementSummary | undefined> {
  const offering = <T>(send: () => Promise<T>): Promise<T> => offeringClipboard(page, key, held, deadline, send);
  if (!query) {
    await retry(page, deadline, "the page", () => Promise.resolve());
    await deadline.finishing(() => offering(() => deliver(page, deadline, () => page.driver.input.press(key, held))));
    return undefined;
  }
  return withElement(page, query, deadline, TO_FOCUS, async (element) => {
    const taken = await takeFocus(element, true, deadline);
    if (isNotReady(taken)) return taken;
    const send = (): Promise<unknown> => page.driver.input.press(key, held, element.world.frame.id);
    if (!taken.guarded) return offering(() => deliver(page, deadline, send)).then(() => taken.summary);
    const { outcome } = await offering(() => deliverTo(element, { kind: "keys", armed: true }, deadline, send));
    if (outcome !== "none") return outcome === "hit" ? taken.summary : UNFOCUSED;
    // The page saw no key. The browser keeps some for itself, as an open list does; or another frame had the focus.
    const now = await element.world.call("focused");
    return isNotReady(now) ? now : now ? taken.summary : UNFOCUSED;
  });
}

/** Only the first press is aimed at the target: a key such as Tab moves the focus on. */
export async function press(
  page: Page,
  chord: string,
  query: Query | undefined,
  deadline: Deadline,
  times = 1,
): Promise<ElementSummary | undefined> {
  const keys = parseChord(chord, page.driver.input.keysDown);
  const summary = await pressOnce(page, keys, query, deadline);
  for (let done = 1; done < times; done++) await pressOnce(page, keys, undefined, deadline);
  return summary;
}
