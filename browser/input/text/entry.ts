// Sending a text to a field, and saying why it did not arrive.
import { type Deadline, quote, REDACTED, SnaprefError, Unmet } from "../../../base/index.ts";
import { isNotReady, type NotReady } from "../../model/page-api.ts";
import type { Page } from "../../model/page.ts";
import { describeQuery } from "../../targets/describe-query.ts";
import type { Query } from "../../targets/query.ts";
import type { Spot } from "../aiming.ts";
import { dispatch, type Warn } from "../delivery.ts";
import { keyForCharacter } from "../keys.ts";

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

/** Enters text at the focus, with no key events. `frameId` is the frame that has the focus, if that is known. */
export async function insertText(page: Page, text: string, frameId?: string): Promise<unknown> {
  const { input } = page.driver;
  if (input.insertText) return input.insertText(text, frameId);
  const frames = page.frames.all().filter(({ id }) => id === (frameId ?? id));
  return Promise.all(frames.map((frame) => frame.call("insertText", text.toWellFormed())));
}

/** Types key by key. `progress.left` counts the keys not sent yet. */
export async function sendKeys(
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
      hasKey ? input.press(keyForCharacter(character), [], guardedFrame) : insertText(page, character, guardedFrame),
    );
  }
}

export async function sendText(
  { element }: Spot,
  entry: Entry,
  deadline: Deadline,
  progress: { left: number },
): Promise<void> {
  const { page, id } = element.world.frame;
  if (entry.keys) await sendKeys(page, entry, deadline, progress, id);
  else if (entry.text !== "") await insertText(page, entry.text, id);
}

/** A dialog ends a step well only if all its text was typed. */
export function throwIfCutShort(page: Page, { left }: { left: number }): void {
  if (left > 0) page.throwIfUnusable();
}

export function refused(spot: Spot, query: Query, entry: Entry, value: string, hint?: string): SnaprefError {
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
export function focusMoved(page: Page, query: Query, to?: string): Unmet {
  const message = `${describeQuery(query)} did not keep the focus${to ? `, which is on ${page.context.show(to)}` : ""}; nothing was typed`;
  return new Unmet(() => new SnaprefError("product", message));
}

/** Nothing reached the page. If the field was redrawn meanwhile, its successor can be tried. */
export async function undelivered({ element }: Spot, query: Query): Promise<NotReady | Unmet> {
  const still = await element.world.call("visible", element.node);
  return isNotReady(still) ? still : focusMoved(element.world.frame.page, query);
}
