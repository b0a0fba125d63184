import type { Protocol } from "devtools-protocol";
import type { Button, Click, InputDriver, Key } from "../../driver/input.ts";
import type { Point } from "../../model/page-api.ts";
import type { CdpSession } from "../session.ts";
import { bitsOf, CdpKeyboard } from "./keyboard.ts";

const BUTTON_BITS = { left: 1, right: 2, middle: 4 };
const DRAG_EVENTS = { enter: "dragEnter", over: "dragOver", drop: "drop", cancel: "dragCancel" } as const;
/** Copy, link and move, which a file manager allows. */
const FILE_OPERATIONS = 1 | 2 | 16;

type MouseEvent = Protocol.Input.DispatchMouseEventRequest;
type DragStage = keyof typeof DRAG_EVENTS;

/** When the page starts an HTML5 drag, Chrome hands us its data, and from then on moves are sent as drag events. */
interface Drag {
  data?: Protocol.Input.DragData;
  hasEntered?: boolean;
  stopListening(): void;
}

/** Chrome routes a tab's input to the right frame by itself, so only the point in the tab is used. */
export class CdpInput implements InputDriver {
  pointer: Point = { x: 0, y: 0 };
  buttonsDown: readonly Button[] = [];
  readonly #session: CdpSession;
  readonly #keyboard: CdpKeyboard;
  /** Set while the left button is down. */
  #drag: Drag | undefined;
  /** Of the last `buttonDown`, which its release must repeat. */
  #clicks = 1;

  constructor(session: CdpSession) {
    this.#session = session;
    this.#keyboard = new CdpKeyboard(session);
  }

  get keysDown(): readonly Key[] {
    return this.#keyboard.keysDown;
  }

  /** The events are sent together: the press flushes the move, which would otherwise wait for a frame. */
  click(point: Point, { button, clicks, held }: Click): Promise<unknown> {
    const modifiers = bitsOf([...this.keysDown, ...held]);
    const buttons = this.#buttonBits | BUTTON_BITS[button];
    return this.#keyboard.holding(held, this.keysDown, () => {
      const events = [this.#mouse("mouseMoved", point, { modifiers })];
      for (let clickCount = 1; clickCount <= clicks; clickCount++) {
        const click = { button, clickCount, modifiers };
        events.push(
          this.#mouse("mousePressed", point, { ...click, buttons, force: 0.5 }),
          this.#mouse("mouseReleased", point, click),
        );
      }
      return Promise.all(events);
    });
  }

  hover(point: Point): Promise<unknown> {
    return this.moveTo(point);
  }

  tap({ x, y }: Point): Promise<unknown> {
    const modifiers = bitsOf(this.keysDown);
    return Promise.all([
      this.#session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }], modifiers }),
      this.#session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], modifiers }),
    ]);
  }

  async wheel(point: Point, by: Point): Promise<unknown> {
    if (this.pointer.x !== point.x || this.pointer.y !== point.y) await this.moveTo(point);
    return this.#mouse("mouseWheel", point, { deltaX: by.x, deltaY: by.y });
  }

  press(key: Key, held: Key[]): Promise<unknown> {
    return this.#keyboard.press(key, held, this.keysDown);
  }

  pressAlone(key: Key, held: Key[]): Promise<unknown> {
    return this.#keyboard.press(key, held, []);
  }

  insertText(text: string): Promise<unknown> {
    return this.#session.send("Input.insertText", { text: text.toWellFormed() });
  }

  keyDown(key: Key): Promise<unknown> {
    return this.#keyboard.down(key);
  }

  keyUp(key: Key): Promise<unknown> {
    return this.#keyboard.up(key);
  }

  buttonDown(button: Button, place?: Point, clicks = 1): Promise<unknown> {
    this.#clicks = clicks;
    const before = [button === "left" && this.#interceptDrags(), place && this.moveTo(place)];
    this.buttonsDown = [...this.buttonsDown, button];
    const press = this.#mouse("mousePressed", place ?? this.pointer, { button, clickCount: clicks, force: 0.5 });
    return Promise.all([...before, press]);
  }

  async moveTo(point: Point): Promise<unknown> {
    const drag = this.#drag;
    const [button] = this.buttonsDown;
    if (!drag?.data) return this.#mouse("mouseMoved", point, button && { button, force: 0.5 });
    if (!drag.hasEntered) await this.#dragEvent("enter", point, drag.data);
    drag.hasEntered = true;
    return this.#dragEvent("over", point, drag.data);
  }

  async buttonUp(button: Button, options?: { cancel: boolean }): Promise<unknown> {
    const drag = button === "left" ? this.#drag : undefined;
    this.buttonsDown = this.buttonsDown.filter((other) => other !== button);
    if (drag) {
      this.#drag = undefined;
      drag.stopListening();
      this.#session.post("Input.setInterceptDrags", { enabled: false });
    }
    if (drag?.data) await this.#dragEvent(options?.cancel ? "cancel" : "drop", this.pointer, drag.data);
    return this.#mouse("mouseReleased", this.pointer, { button, clickCount: options?.cancel ? 0 : this.#clicks });
  }

  dragFiles(stage: DragStage, point: Point, files: string[]): Promise<unknown> {
    return this.#dragEvent(stage, point, { items: [], files, dragOperationsMask: FILE_OPERATIONS });
  }

  get #buttonBits(): number {
    return this.buttonsDown.reduce((bits, button) => bits | BUTTON_BITS[button], 0);
  }

  #interceptDrags(): Promise<unknown> {
    const drag: Drag = { stopListening: this.#session.on("Input.dragIntercepted", ({ data }) => (drag.data = data)) };
    this.#drag = drag;
    return this.#session.send("Input.setInterceptDrags", { enabled: true });
  }

  #dragEvent(stage: DragStage, { x, y }: Point, data: Protocol.Input.DragData): Promise<unknown> {
    this.pointer = { x, y };
    const modifiers = bitsOf(this.keysDown);
    return this.#session.send("Input.dispatchDragEvent", { type: DRAG_EVENTS[stage], x, y, data, modifiers });
  }

  #mouse(type: MouseEvent["type"], { x, y }: Point, more?: Partial<MouseEvent>): Promise<unknown> {
    this.pointer = { x, y };
    const held = { modifiers: bitsOf(this.keysDown), buttons: this.#buttonBits };
    return this.#session.send("Input.dispatchMouseEvent", { type, x, y, ...held, ...more });
  }
}
