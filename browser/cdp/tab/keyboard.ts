import { isSameKey, type Key } from "../../driver/input.ts";
import type { CdpSession } from "../session.ts";
import { MAC_COMMANDS } from "./mac-editing.ts";

const SHIFT = 8;
const NUMBER_PAD = 3;
const MODIFIER_BITS: Record<string, number> = { Alt: 1, Control: 2, Meta: 4, Shift: SHIFT };

const isModifier = ({ key }: Key): boolean => Object.hasOwn(MODIFIER_BITS, key);

export const bitsOf = (held: readonly Key[]): number =>
  held.reduce((bits, { key }) => bits | (MODIFIER_BITS[key] ?? 0), 0);

/** Chrome remembers no key that is down, so each event has to name them all. */
export class CdpKeyboard {
  keysDown: readonly Key[] = [];
  readonly #session: CdpSession;

  constructor(session: CdpSession) {
    this.#session = session;
  }

  down(key: Key): Promise<unknown> {
    const repeats = this.keysDown.some((other) => isSameKey(key, other));
    if (!repeats) this.keysDown = [...this.keysDown, key];
    return this.#send("down", key, this.keysDown, repeats);
  }

  up(key: Key): Promise<unknown> {
    this.keysDown = this.keysDown.filter((other) => !isSameKey(key, other));
    return this.#send("up", key, this.keysDown);
  }

  press(key: Key, held: Key[], standing: readonly Key[]): Promise<unknown> {
    const all = [...standing, ...held];
    return this.holding(held, standing, () =>
      Promise.all([this.#send("down", key, [...all, key]), this.#send("up", key, all)]),
    );
  }

  /** Presses in order those of the modifiers that are not down yet, runs `work`, and lets go of them in reverse. */
  async holding(modifiers: Key[], standing: readonly Key[], work: () => Promise<unknown>): Promise<void> {
    const held = modifiers.filter(({ key }) => !standing.some((other) => other.key === key));
    const upTo = (end: number): Key[] => [...standing, ...held.slice(0, end)];
    if (held.length > 0) await Promise.all(held.map((key, i) => this.#send("down", key, upTo(i + 1))));
    await work();
    await Promise.all(held.toReversed().map((key, i) => this.#send("up", key, upTo(-i - 1))));
  }

  #send(direction: "down" | "up", key: Key, held: readonly Key[], autoRepeat?: boolean): Promise<unknown> {
    const modifiers = bitsOf(held) | (key.shifted ? SHIFT : 0);
    const text = direction === "down" && (modifiers & ~SHIFT) === 0 ? key.text : undefined;
    const names = new Set(held.filter(isModifier).map((other) => other.key));
    const chord = [...[...names].sort(), key.key].join("+");
    return this.#session.send("Input.dispatchKeyEvent", {
      type: direction === "up" ? "keyUp" : text ? "keyDown" : "rawKeyDown",
      key: key.key,
      code: key.code,
      windowsVirtualKeyCode: key.keyCode,
      location: key.location,
      isKeypad: key.location === NUMBER_PAD,
      autoRepeat,
      modifiers,
      text,
      unmodifiedText: text,
      commands: process.platform === "darwin" && direction === "down" ? MAC_COMMANDS[chord] : undefined,
    });
  }
}
