// Keys that stay down while other input is sent.
import type { Deadline } from "../../base/index.ts";
import { offeringClipboard } from "../clipboard/offering.ts";
import type { InputDriver } from "../driver/input.ts";
import { unlessDialog } from "../model/dialogs.ts";
import type { Page } from "../model/page.ts";
import { retry } from "../model/retry.ts";
import { deliver, type Warn } from "./delivery.ts";
import { modifierNamed, MODIFIERS, parseChord } from "./keys.ts";
import { abandonPress } from "./mouse.ts";

export async function keyDown(page: Page, chord: string, deadline: Deadline): Promise<void> {
  const { input } = page.driver;
  const { key, held } = parseChord(chord, input.keysDown);
  await retry(page, deadline, "the page", () => Promise.resolve());
  await offeringClipboard(page, key, held, deadline, () =>
    deliver(page, deadline, () => Promise.all([...held, key].map((each) => input.keyDown(each)))),
  );
}

export async function keyUp(page: Page, chord: string, deadline: Deadline, warn: Warn): Promise<void> {
  const { input } = page.driver;
  const { key, held } = parseChord(chord, input.keysDown);
  const keys = [key, ...held.toReversed()].map((named) => {
    // `Shift` lets go of the right one too, if that is the one that is down.
    const down = input.keysDown.find(
      (other) => (named.code !== "" && other.code === named.code) || other.key === named.key,
    );
    if (!down) warn(`${named.key === " " ? "Space" : named.key} was not down in this tab: put a key_down before it`);
    return down?.location ? down : named;
  });
  await retry(page, deadline, "the page", () => Promise.resolve());
  await deliver(page, deadline, () => Promise.all(keys.map((each) => input.keyUp(each))));
}

/** Holds the modifiers that are not down yet while `action` runs, and lets go of them even if it fails. */
export async function withModifiers<T>(
  page: Page,
  names: string[] | undefined,
  deadline: Deadline,
  action: () => Promise<T>,
): Promise<T> {
  const { input } = page.driver;
  const keys = (names ?? []).map(modifierNamed).filter(({ key }) => !input.keysDown.some((down) => down.key === key));
  if (keys.length === 0) return action();
  await retry(page, deadline, "the page", () => Promise.resolve());
  let releasing: Promise<unknown> | undefined;
  const release = (): Promise<unknown> =>
    (releasing ??= Promise.allSettled(keys.toReversed().map((key) => input.keyUp(key))));
  try {
    await deliver(page, deadline, () => Promise.all(keys.map((key) => input.keyDown(key))));
    const result = await action();
    await deadline.race(page.context.dialogs.unblocked(release)).catch(unlessDialog);
    return result;
  } finally {
    void release();
  }
}

/** Runs `work` as if no modifier were down, and then presses them again. */
export async function withoutModifiers<T>(page: Page, deadline: Deadline, work: () => Promise<T>): Promise<T> {
  const { input } = page.driver;
  const keys = input.keysDown.filter(({ key }) => MODIFIERS.includes(key));
  if (keys.length === 0) return work();
  await deliver(page, deadline, () => Promise.all(keys.toReversed().map((key) => input.keyUp(key))));
  const result = await work();
  await deliver(page, deadline, () => Promise.all(keys.map((key) => input.keyDown(key))));
  return result;
}

export type HeldInput = Pick<InputDriver, "keysDown" | "buttonsDown">;

export function heldIn({ driver }: Page): HeldInput {
  return { keysDown: driver.input.keysDown, buttonsDown: driver.input.buttonsDown };
}

/** Lets go of every key and button but those of `kept`. What was being dragged is not dropped, and nothing is clicked. */
export async function letGo(page: Page, deadline: Deadline, kept?: HeldInput): Promise<void> {
  const { input } = page.driver;
  const buttons = input.buttonsDown.filter((button) => !kept?.buttonsDown.includes(button));
  const keys = input.keysDown.filter((key) => !kept?.keysDown.includes(key)).toReversed();
  if (page.ended || page.context.dialogs.current || buttons.length + keys.length === 0) return;
  for (const button of buttons) await deadline.race(abandonPress(page, button, deadline));
  await deliver(page, deadline, () => Promise.all(keys.map((key) => input.keyUp(key))));
}
