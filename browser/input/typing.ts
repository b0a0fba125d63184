// `fill` and `type`.
import { type Deadline, quote, REDACTED, SnaprefError, Unmet } from "../../base/index.ts";
import type { ElementSummary } from "../evidence/evidence.ts";
import { unlessDialog } from "../model/dialogs.ts";
import { isNotReady, type NotReady } from "../model/page-api.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import { describeQuery } from "../targets/describe-query.ts";
import { summarize, withElement } from "../targets/element.ts";
import { askAllFrames } from "../targets/frames.ts";
import type { Query } from "../targets/query.ts";
import { aimAt, type Spot } from "./aiming.ts";
import { deliver, deliverTo, dispatch, type Warn } from "./delivery.ts";
import { keyForCharacter, keyNamed } from "./keys.ts";
import { numberFate } from "./numbers.ts";
import { clickSpot } from "./pointer.ts";
import { tookText, wrongValue } from "./read-back.ts";

const PICKER_HINT =
  "dates are written 2031-04-05, times 09:30, colours #ff8800; a range takes a number on one of its steps";

const FOCUS_PATIENCE_MS = 1000;

export interface Entry {
  text: string;
  /** Key by key, in place of all at once. */
  keys: boolean;
  append?: boolean;
  delayMs?: number;
  warn?: Warn;
}

/** What a person would enter with one key each. */
function charactersOf(text: string): string[] {
  return [...new Intl.Segmenter().segment(text.replace(/\r\n?/g, "\n"))].map(({ segment }) => segment);
}

/** Types key by key. `progress.left` counts the keys not sent yet. */
async function sendKeys(
  page: Page,
  { text, delayMs }: Entry,
  deadline: Deadline,
  progress: { left: number },
  guardedFrame?: string,
): Promise<void> {
  const [characters, { input }] = [charactersOf(text), page.driver];
  for (const [index, character] of characters.entries()) {
    if (index > 0 && delayMs) await deadline.sleep(delayMs);
    if (guardedFrame && page.guardReport?.outcome === "miss") break;
    progress.left = characters.length - index - 1;
    // Emoji and composed characters come from an input method, and the Tab key would move the focus.
    const hasKey = character.length === 1 && character !== "\t";
    await dispatch(page, deadline, () =>
      hasKey ? input.press(keyForCharacter(character), [], guardedFrame) : input.insertText(character, guardedFrame),
    );
  }
}

/** A dialog ends a step well only if all its text was typed. */
function throwIfCutShort(page: Page, { left }: { left: number }): void {
  if (left > 0) page.throwIfUnusable();
}

async function typeAtFocus(page: Page, entry: Entry, deadline: Deadline): Promise<void> {
  const focused = await askAllFrames(page, deadline, (world) => world.call("focused"));
  if (focused.some((field) => field && !isNotReady(field) && field.secret))
    page.context.options.redactor.add(entry.text);
  await page.context.camera?.beforeTyping(page, entry.text, deadline);
  const progress = { left: 0 };
  await deliver(page, deadline, () => sendKeys(page, entry, deadline, progress));
  throwIfCutShort(page, progress);
  const { redactor } = page.context.options;
  if (!redactor.reveals(entry.text) || page.context.dialogs.current) return;
  for (const field of (await askAllFrames(page, deadline, (world) => world.call("focused")).catch(unlessDialog)) ?? [])
    if (field && !isNotReady(field)) redactor.addHeld(entry.text, field.text);
}

function refused(spot: Spot, query: Query, entry: Entry, value: string, hint?: string): SnaprefError {
  const { context } = spot.element.world.frame.page;
  const show = (text: string): string =>
    spot.secret ? `${REDACTED} (${text.length} characters)` : quote(context.show(text, 300));
  return new SnaprefError("product", `${describeQuery(query)} did not take the text`, {
    expected: show(entry.text),
    actual: show(value),
    hint,
  });
}

/** Nothing was typed, so the step may try again. */
function focusMoved(page: Page, query: Query, to?: string): Unmet {
  const message = `${describeQuery(query)} did not keep the focus${to ? `, which is on ${page.context.show(to)}` : ""}; nothing was typed`;
  return new Unmet(() => new SnaprefError("product", message));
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

async function enterInField(
  spot: Spot,
  query: Query,
  entry: Entry,
  deadline: Deadline,
): Promise<NotReady | Unmet | undefined> {
  const { element } = spot;
  const { page, id: frameId } = element.world.frame;
  if (spot.secret) page.context.options.redactor.add(entry.text);
  const start = await element.world.call("beginTyping", element.node, entry.append === true);
  if (isNotReady(start)) return start;
  if ("focusOn" in start) return focusMoved(page, query, start.focusOn);
  await page.context.camera?.beforeTyping(page, entry.text, deadline);
  const { before } = start;
  const sendsNothing = entry.text === "" && (before === "" || entry.append === true);
  const progress = { left: 0 };
  const report = await deliverTo(element, { kind: "keys", armed: true }, deadline, async () => {
    if (sendsNothing) return;
    if (entry.text === "") await page.driver.input.press(keyNamed("Delete"), [], frameId);
    else if (entry.keys) await sendKeys(page, entry, deadline, progress, frameId);
    else await page.driver.input.insertText(entry.text, frameId);
  });
  if (sendsNothing) return undefined;
  throwIfCutShort(page, progress);
  if (report.outcome !== "hit") {
    // Nothing reached the page. If the field was redrawn meanwhile, its successor can be tried.
    const still = await element.world.call("visible", element.node);
    if (isNotReady(still)) return still;
    return focusMoved(page, query);
  }

  let held = entry.text;
  const took = (value: string): boolean => {
    held = value;
    if (value !== before) page.context.options.redactor.addHeld(entry.text, value);
    return tookText({ text: entry.text, before, value, append: entry.append, rich: spot.kind === "rich" });
  };
  const { value } = report;
  // Enter may have sent the text and emptied the field, as in a chat.
  if (entry.keys && entry.text.includes("\n") && report.beforeEnter !== undefined && took(report.beforeEnter))
    return undefined;
  const wrong =
    value !== undefined && took(value)
      ? undefined
      : await wrongValue(element, query, took, deadline, { last: value, before });
  if (wrong !== undefined) throw refused(spot, query, entry, wrong);
  const { context } = page;
  const isDoubtful = !entry.append && numberFate(entry.text, held, context.emulator.settings.locale) === "doubtful";
  if (isDoubtful && !spot.secret && !context.options.redactor.reveals(entry.text))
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
  return enterInTarget(page, query, entry, deadline).catch((error: unknown) => {
    // The failure quotes the playbook's line, and a field that was never found could not say that it takes a password.
    if (/passw(or)?d/i.test(describeQuery(query))) page.context.options.redactor.add(entry.text);
    throw error;
  });
}

function enterInTarget(page: Page, query: Query, entry: Entry, deadline: Deadline): Promise<ElementSummary> {
  return withElement(page, query, deadline, { waitingTo: "to take text", acting: true }, async (element) => {
    const spot = await aimAt(element, query, { purpose: entry.keys ? "type" : "fill" }, deadline);
    if (isNotReady(spot)) {
      const field = await element.world.call("value", element.node);
      if (!isNotReady(field) && field.read?.secret) page.context.options.redactor.add(entry.text);
      return spot;
    }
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
  });
}
