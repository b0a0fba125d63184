// `fill` and `type`.
import { type Deadline, quote, Unmet } from "../../../base/index.ts";
import type { ElementSummary } from "../../evidence/evidence.ts";
import { unlessDialog } from "../../model/dialogs.ts";
import { isNotReady, type NotReady } from "../../model/page-api.ts";
import type { Page } from "../../model/page.ts";
import { retry } from "../../model/retry.ts";
import type { ElementHandle } from "../../model/world.ts";
import { describeQuery } from "../../targets/describe-query.ts";
import { summarize, withElement } from "../../targets/element.ts";
import { askAllFrames } from "../../targets/frames.ts";
import type { Query } from "../../targets/query.ts";
import { watcherOf } from "../../trace/step-watch.ts";
import type { Spot } from "../aiming.ts";
import type { AimRequest } from "../input-api.ts";
import { enterInEditor } from "./code-editors.ts";
import { deliver, deliverTo } from "../delivery.ts";
import { type Entry, focusMoved, refused, sendKeys, sendText, throwIfCutShort, undelivered } from "./entry.ts";
import { keyNamed } from "../keys.ts";
import { hasSignOrMark, numberFate } from "./numbers.ts";
import { clickSpot } from "../pointer.ts";
import { lostOneCharacter, tookText, wrongValue } from "./read-back.ts";
import { aimForText, enterAtFocus, followSecret, maskingOnFailure } from "./secret-text.ts";

const PICKER_HINT =
  "dates are written 2031-04-05, times 09:30, colours #ff8800; a range takes a number on one of its steps";

const FOCUS_PATIENCE_MS = 1000;

function typeAtFocus(page: Page, entry: Entry, deadline: Deadline): Promise<void> {
  return enterAtFocus(page, entry.text, deadline, async () => {
    const progress = { left: 0 };
    await deliver(page, deadline, () => sendKeys(page, entry, deadline, progress));
    throwIfCutShort(page, progress);
  });
}

async function setPicker(spot: Spot, query: Query, entry: Entry, deadline: Deadline): Promise<NotReady | undefined> {
  const { world, node } = spot.element;
  let outcome: Awaited<ReturnType<typeof set>> | undefined;
  const set = (): Promise<{ accepted: boolean; value: string } | NotReady> => world.call("setPicker", node, entry.text);
  await deliver(world.frame.page, deadline, async () => (outcome = await set()));
  if (isNotReady(outcome)) return outcome;
  if (!outcome) return undefined;
  const { accepted, value: last } = outcome;
  if (!accepted) throw refused(spot, query, entry, last, PICKER_HINT);
  const wrong = await wrongValue(spot.element, query, (value) => value === last, deadline, { last, before: "" });
  if (wrong !== undefined) throw refused(spot, query, entry, wrong);
  return undefined;
}

/** A mask may rewrite a number in the next frame or on a short timer. Gives what it made of it, if that is another number. */
async function numberSoonAfter({ world, node }: ElementHandle, { text, append }: Entry): Promise<string | undefined> {
  if (append || !hasSignOrMark(text)) return undefined;
  const later = await world.call("laterValue", node).catch(unlessDialog);
  if (typeof later !== "string") return undefined;
  const fate = numberFate(text, later, world.frame.page.context.emulator.settings.locale);
  return fate === "changed" || fate === "doubtful" ? later : undefined;
}

async function enterInField(
  spot: Spot,
  query: Query,
  entry: Entry,
  deadline: Deadline,
): Promise<NotReady | Unmet | undefined> {
  const { element } = spot;
  const { page, id: frameId } = element.world.frame;
  const start = spot.typing ?? (await element.world.call("beginTyping", element.node, entry.append === true));
  if (isNotReady(start)) return start;
  if ("focusOn" in start) return focusMoved(page, query, start.focusOn);
  await page.context.camera?.beforeTyping(page, entry.text, deadline);
  if (start.editor) return enterInEditor(spot, query, entry, start.editor, deadline);
  const { before } = start;
  const sendsNothing = entry.text === "" && (before === "" || entry.append === true);
  const progress = { left: 0 };
  const report = await deliverTo(element, { kind: "keys", armed: true }, deadline, async () => {
    if (sendsNothing) return;
    if (entry.text === "") await page.driver.input.pressAlone(keyNamed("Delete"), [], frameId);
    else await sendText(spot, entry, deadline, progress);
  });
  if (sendsNothing) return undefined;
  throwIfCutShort(page, progress);
  if (report.outcome !== "hit") return undelivered(spot, query);
  followSecret(element, entry.text);

  let held = entry.text;
  const took = (value: string): boolean => {
    held = value;
    if (value !== before) page.context.options.redactor.addHeld(entry.text, value);
    return tookText({ text: entry.text, before, value, append: entry.append, rich: spot.kind === "rich" });
  };
  const value = (await numberSoonAfter(element, entry)) ?? report.value;
  // Enter may have sent the text and emptied the field, as in a chat.
  if (entry.keys && entry.text.includes("\n") && report.beforeEnter !== undefined && took(report.beforeEnter))
    return undefined;
  const wrong =
    value !== undefined && took(value)
      ? undefined
      : await wrongValue(element, query, took, deadline, { last: value, before });
  if (wrong !== undefined) throw refused(spot, query, entry, wrong);
  const { context } = page;
  if (entry.text === "" && lostOneCharacter(before, held))
    entry.warn?.(`${describeQuery(query)} was to be emptied, but lost only one character`);
  if (entry.append || spot.secret || context.options.redactor.reveals(entry.text)) return undefined;
  if (numberFate(entry.text, held, context.emulator.settings.locale) === "doubtful")
    entry.warn?.(
      `${describeQuery(query)} was given ${quote(entry.text)} and holds ${quote(context.show(held))}, which may be another number; enter the number as the field writes it`,
    );
  return undefined;
}

/** Whether something that takes typing has the focus. An application may give it a moment after the step before, so this waits a little. */
export async function awaitFocus(page: Page, deadline: Deadline): Promise<boolean> {
  const patientUntil = performance.now() + Math.min(FOCUS_PATIENCE_MS, deadline.remainingMs / 3);
  return retry(page, deadline, "a field to have the focus", async () => {
    const focused = await askAllFrames(page, deadline, (world) => world.call("focused"));
    if (focused.some((element) => element && !isNotReady(element) && element.takesText)) return true;
    return performance.now() < patientUntil && new Unmet(() => page.notAnswering());
  });
}

/** Puts text into the target, or with no target into whatever has the focus. */
export async function enterText(
  page: Page,
  query: Query | undefined,
  entry: Entry,
  deadline: Deadline,
): Promise<ElementSummary | undefined> {
  if (!query) {
    await retry(page, deadline, "the page", () => Promise.resolve());
    await typeAtFocus(page, entry, deadline);
    return undefined;
  }
  return maskingOnFailure(page, query, entry.text, enterInTarget(page, query, entry, deadline));
}

function enterInTarget(page: Page, query: Query, entry: Entry, deadline: Deadline): Promise<ElementSummary> {
  const request: AimRequest = {
    purpose: entry.keys ? "type" : "fill",
    // A trace shows the field as it was before it had the focus.
    typing: watcherOf(deadline) ? undefined : { append: entry.append === true },
  };
  return withElement(
    page,
    query,
    deadline,
    { waitingTo: "to take text", acting: true, forKeys: true, firstCall: ["aim", request] },
    async (element) => {
      const spot = await aimForText(element, query, request, entry.text, deadline);
      if (isNotReady(spot)) return spot;
      const summary = summarize(element, spot);
      if (spot.kind === "picker") return (await setPicker(spot, query, entry, deadline)) ?? summary;
      if (spot.kind === "text" || spot.kind === "rich")
        return (await enterInField(spot, query, entry, deadline)) ?? summary;
      const better = { select: "select", file: "upload", checkable: "check", other: "type" }[spot.kind];
      if (!entry.keys)
        return {
          notReady: `is a ${spot.role === "generic" ? "plain element" : spot.role}, not a text field; use \`${better}\``,
        };
      const clicked = await clickSpot(spot, deadline);
      if (isNotReady(clicked)) return clicked;
      await typeAtFocus(page, entry, deadline);
      return summary;
    },
  );
}
