import type { Page } from "../model/page.ts";
import { keyForCharacter, MODIFIER_BITS, modifierBits, type Key } from "./keys.ts";

/** On macOS the system, not the browser, turns these keys into editing. */
const MAC_COMMANDS: Record<string, string> = {
  "Meta+a": "selectAll",
  "Meta+c": "copy",
  "Meta+x": "cut",
  "Meta+v": "paste",
  "Meta+z": "undo",
  "Meta+Shift+Z": "redo",
  Backspace: "deleteBackward",
  Delete: "deleteForward",
  ArrowLeft: "moveLeft",
  ArrowRight: "moveRight",
  ArrowUp: "moveUp",
  ArrowDown: "moveDown",
};

function keyEvent(page: Page, direction: "down" | "up", key: Key, held: Key[]): Promise<unknown> {
  const shift = MODIFIER_BITS.Shift ?? 0;
  const modifiers = modifierBits(held) | (key.shifted ? shift : 0);
  const text = direction === "down" && (modifiers & ~shift) === 0 ? key.text : undefined;
  const command =
    process.platform === "darwin" &&
    direction === "down" &&
    MAC_COMMANDS[[...held.map((other) => other.key).sort(), key.key].join("+")];
  return page.session.send("Input.dispatchKeyEvent", {
    type: direction === "up" ? "keyUp" : text ? "keyDown" : "rawKeyDown",
    key: key.key,
    code: key.code,
    windowsVirtualKeyCode: key.keyCode,
    location: key.key in MODIFIER_BITS ? 1 : 0,
    modifiers,
    text,
    unmodifiedText: text,
    commands: command ? [command] : undefined,
  });
}

/** Presses the modifiers in order, runs `work`, and lets go of them. */
export async function holding(page: Page, held: Key[], work: () => Promise<unknown>): Promise<void> {
  if (held.length > 0) await Promise.all(held.map((key, i) => keyEvent(page, "down", key, held.slice(0, i + 1))));
  await work();
  if (held.length > 0)
    await Promise.all(
      held
        .map((key, i) => ({ key, i }))
        .reverse()
        .map(({ key, i }) => keyEvent(page, "up", key, held.slice(0, i))),
    );
}

export function pressKey(page: Page, key: Key, held: Key[] = []): Promise<void> {
  const withItself = key.key in MODIFIER_BITS ? [...held, key] : held;
  return holding(page, held, () =>
    Promise.all([keyEvent(page, "down", key, withItself), keyEvent(page, "up", key, held)]),
  );
}

export function insertText(page: Page, text: string): Promise<unknown> {
  return page.session.send("Input.insertText", { text: text.toWellFormed() });
}

/** What a person would enter with one key each. */
export function charactersOf(text: string): string[] {
  return [...new Intl.Segmenter().segment(text.replace(/\r\n?/g, "\n"))].map(({ segment }) => segment);
}

export function typeCharacter(page: Page, character: string): Promise<unknown> {
  // Emoji and composed characters come from an input method, and the Tab key would move the focus.
  return character.length > 1 || character === "\t"
    ? insertText(page, character)
    : pressKey(page, keyForCharacter(character));
}
