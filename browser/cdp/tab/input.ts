import type { Protocol } from "devtools-protocol";
import type { Click, DragDriver, InputDriver, Key } from "../../driver/input.ts";
import type { Point } from "../../model/page-api.ts";
import type { CdpSession } from "../session.ts";
import { MAC_COMMANDS } from "./mac-editing.ts";

const SHIFT = 8;
const NUMBER_PAD = 3;
const MODIFIER_BITS: Record<string, number> = { Alt: 1, Control: 2, Meta: 4, Shift: SHIFT };
const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const LEFT_DOWN = { button: "left", buttons: 1 } as const;
const LEFT_UP = { button: "left", buttons: 0 } as const;

type MouseEvent = Protocol.Input.DispatchMouseEventRequest;

const bitsOf = (held: Key[]): number => held.reduce((bits, { key }) => bits | (MODIFIER_BITS[key] ?? 0), 0);

/** Chrome routes a tab's input to the right frame by itself, so only the point in the tab is used. */
export class CdpInput implements InputDriver {
  readonly #session: CdpSession;
  #pointer: Point = { x: 0, y: 0 };

  constructor(session: CdpSession) {
    this.#session = session;
  }

  /** The events are sent together: the press flushes the move, which would otherwise wait for a frame. */
  click(point: Point, { button, clicks, held }: Click): Promise<unknown> {
    const modifiers = bitsOf(held);
    return this.#holding(held, () => {
      const events = [this.#mouse("mouseMoved", point, { modifiers })];
      for (let clickCount = 1; clickCount <= clicks; clickCount++) {
        const click = { button, clickCount, modifiers };
        events.push(
          this.#mouse("mousePressed", point, { ...click, buttons: BUTTON_BITS[button], force: 0.5 }),
          this.#mouse("mouseReleased", point, { ...click, buttons: 0 }),
        );
      }
      return Promise.all(events);
    });
  }

  hover(point: Point): Promise<unknown> {
    return this.#mouse("mouseMoved", point);
  }

  tap({ x, y }: Point): Promise<unknown> {
    return Promise.all([
      this.#session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] }),
      this.#session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] }),
    ]);
  }

  async wheel(point: Point, by: Point): Promise<unknown> {
    if (this.#pointer.x !== point.x || this.#pointer.y !== point.y) await this.hover(point);
    return this.#mouse("mouseWheel", point, { deltaX: by.x, deltaY: by.y });
  }

  press(key: Key, held: Key[]): Promise<unknown> {
    const withItself = key.key in MODIFIER_BITS ? [...held, key] : held;
    return this.#holding(held, () => Promise.all([this.#key("down", key, withItself), this.#key("up", key, held)]));
  }

  insertText(text: string): Promise<unknown> {
    return this.#session.send("Input.insertText", { text: text.toWellFormed() });
  }

  /** When the page starts an HTML5 drag, Chrome hands us its data, and from then on moves are sent as drag events. */
  async beginDrag(): Promise<DragDriver> {
    const session = this.#session;
    let data: Protocol.Input.DragData | undefined;
    let hasEntered = false;
    const dragEvent = async (type: Protocol.Input.DispatchDragEventRequest["type"]): Promise<unknown> =>
      data && session.send("Input.dispatchDragEvent", { type, data, ...this.#pointer });
    const stopListening = session.on("Input.dragIntercepted", (event) => (data = event.data));
    await session.send("Input.setInterceptDrags", { enabled: true });
    return {
      press: (point) =>
        Promise.all([this.hover(point), this.#mouse("mousePressed", point, { ...LEFT_DOWN, clickCount: 1 })]),
      moveTo: async (point) => {
        if (!data) return this.#mouse("mouseMoved", point, LEFT_DOWN);
        this.#pointer = point;
        if (!hasEntered) await dragEvent("dragEnter");
        hasEntered = true;
        return dragEvent("dragOver");
      },
      release: async () => {
        await dragEvent("drop");
        return this.#mouse("mouseReleased", this.#pointer, { ...LEFT_UP, clickCount: 1 });
      },
      cancel: () =>
        void Promise.allSettled([dragEvent("dragCancel"), this.#mouse("mouseReleased", this.#pointer, LEFT_UP)]),
      end() {
        stopListening();
        session.post("Input.setInterceptDrags", { enabled: false });
      },
    };
  }

  #mouse(type: MouseEvent["type"], { x, y }: Point, more: Partial<MouseEvent> = {}): Promise<unknown> {
    this.#pointer = { x, y };
    return this.#session.send("Input.dispatchMouseEvent", { type, x, y, ...more });
  }

  #key(direction: "down" | "up", key: Key, held: Key[]): Promise<unknown> {
    const modifiers = bitsOf(held) | (key.shifted ? SHIFT : 0);
    const text = direction === "down" && (modifiers & ~SHIFT) === 0 ? key.text : undefined;
    const chord = [...held.map((other) => other.key).sort(), key.key].join("+");
    return this.#session.send("Input.dispatchKeyEvent", {
      type: direction === "up" ? "keyUp" : text ? "keyDown" : "rawKeyDown",
      key: key.key,
      code: key.code,
      windowsVirtualKeyCode: key.keyCode,
      location: key.location,
      isKeypad: key.location === NUMBER_PAD,
      modifiers,
      text,
      unmodifiedText: text,
      commands: process.platform === "darwin" && direction === "down" ? MAC_COMMANDS[chord] : undefined,
    });
  }

  /** Presses the modifiers in order, runs `work`, and lets go of them in reverse. */
  async #holding(held: Key[], work: () => Promise<unknown>): Promise<void> {
    if (held.length > 0) await Promise.all(held.map((key, i) => this.#key("down", key, held.slice(0, i + 1))));
    await work();
    await Promise.all(held.toReversed().map((key, i) => this.#key("up", key, held.slice(0, -i - 1))));
  }
}
