import type * as Bidi from "webdriver-bidi-protocol";
import { unsupported } from "../../driver/abilities.ts";
import { unlessGone } from "../../driver/errors.ts";
import { type Button, type Click, type InputDriver, isSameKey, type Key, type Place } from "../../driver/input.ts";
import type { Point } from "../../model/page-api.ts";
import { valueOfKey } from "./keys.ts";
import type { BidiTab } from "./tab.ts";
import { SANDBOX } from "./world.ts";

const BUTTONS = { left: 0, middle: 1, right: 2 };
const NUDGE_PX = 0.01;
const SHIFT: Key = { key: "Shift", code: "ShiftLeft", keyCode: 16 };
const FOCUSED_FRAME = `() => {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element?.contentWindow;
}`;

type KeyAction = Bidi.Input.KeyDownAction | Bidi.Input.KeyUpAction;
type Source = Bidi.Input.SourceActions;

const down = (key: Key): KeyAction => ({ type: "keyDown", value: valueOfKey(key) });
const up = (key: Key): KeyAction => ({ type: "keyUp", value: valueOfKey(key) });
const pauses = (count: number): Bidi.Input.PauseAction[] => Array.from({ length: count }, () => ({ type: "pause" }));
const keys = (actions: Bidi.Input.KeySourceAction[]): Source => ({ type: "key", id: "keys", actions });
const mouse = (actions: Bidi.Input.PointerSourceAction[]): Source => ({ type: "pointer", id: "mouse", actions });
const moveTo = ({ x, y }: Point): Bidi.Input.PointerMoveAction => ({ type: "pointerMove", x, y });

/**
 * Input that is sent to a tab never reaches a frame in another process. So it is sent to the frame, in the frame's own
 * coordinates, and Firefox remembers for each frame apart which keys are down.
 */
export class BidiInput implements InputDriver {
  pointer: Point = { x: 0, y: 0 };
  buttonsDown: readonly Button[] = [];
  keysDown: readonly Key[] = [];
  /** The page has begun a native drag, which Firefox would never drop. */
  isDragging = false;
  readonly #tab: BidiTab;
  /** Where the mouse was last placed. While a button is down, it stays with that frame. */
  #place: Place | undefined;
  /** For each key that is down, the frames that know it. */
  readonly #downIn = new Map<Key, Set<string>>();

  constructor(tab: BidiTab) {
    this.#tab = tab;
  }

  /** A double click counts as one only within one command. */
  click(place: Place, { button, clicks, held }: Click): Promise<unknown> {
    const press = [
      { type: "pointerDown", button: BUTTONS[button] },
      { type: "pointerUp", button: BUTTONS[button] },
    ] as const;
    const pointing = [moveTo(this.#placed(place)), ...Array.from({ length: clicks }, () => press).flat()];
    const more = this.#notDown(held);
    if (more.length === 0) return this.#perform(place.frameId, mouse(pointing));
    const holding = [...more.map(down), ...pauses(pointing.length), ...more.toReversed().map(up)];
    return this.#perform(place.frameId, mouse([...pauses(more.length), ...pointing]), keys(holding));
  }

  hover(place: Place): Promise<unknown> {
    // Firefox sends no event for a move to where the mouse is already.
    const { x, y } = this.#placed(place);
    return this.#perform(place.frameId, mouse([moveTo({ x: x + NUDGE_PX, y }), moveTo({ x, y })]));
  }

  tap({ frameId, inFrame }: Place): Promise<unknown> {
    const actions = [moveTo(inFrame), { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }] as const;
    return this.#perform(frameId, {
      type: "pointer",
      id: "finger",
      parameters: { pointerType: "touch" },
      actions: [...actions],
    });
  }

  async wheel(place: Place, by: Point): Promise<unknown> {
    if (this.pointer.x !== place.x || this.pointer.y !== place.y) await this.hover(place);
    const [x, y] = [Math.floor(place.inFrame.x), Math.floor(place.inFrame.y)];
    const scroll = { type: "scroll", x, y, deltaX: Math.round(by.x), deltaY: Math.round(by.y) } as const;
    return this.#perform(place.frameId, { type: "wheel", id: "wheel", actions: [scroll] });
  }

  async press(key: Key, held: Key[], frameId?: string): Promise<unknown> {
    // Firefox says that Shift is down only if it was pressed.
    const needsShift = key.shifted && !held.some((other) => other.key === "Shift");
    const all = [...this.#notDown(needsShift ? [...held, SHIFT] : held), key];
    return this.#perform(
      frameId ?? (await this.#focusedFrame()),
      keys([...all.map(down), ...all.toReversed().map(up)]),
    );
  }

  /** Firefox cannot overlook a key, so those that are down are let go for a moment. */
  async pressAlone(key: Key, held: Key[], frameId?: string): Promise<unknown> {
    const [all, standing] = [[...held, key], this.keysDown.filter(({ text }) => text === undefined)];
    const actions = [...standing.map(up), ...all.map(down), ...all.toReversed().map(up), ...standing.map(down)];
    return this.#perform(frameId ?? (await this.#focusedFrame()), keys(actions));
  }

  async keyDown(key: Key): Promise<unknown> {
    const action = down(key);
    const known = this.#heldAs(key);
    if (!known) this.keysDown = [...this.keysDown, key];
    const frameId = await this.#focusedFrame();
    this.#downIn.set(known ?? key, (this.#downIn.get(known ?? key) ?? new Set<string>()).add(frameId));
    return this.#perform(frameId, keys([action]));
  }

  async keyUp(key: Key): Promise<unknown> {
    const known = this.#heldAs(key) ?? key;
    this.keysDown = this.keysDown.filter((other) => other !== known);
    const frames = [...(this.#downIn.get(known) ?? [])];
    this.#downIn.delete(known);
    return Promise.all(frames.map((frameId) => this.#perform(frameId, keys([up(known)])).catch(unlessGone)));
  }

  buttonDown(button: Button, place?: Place): Promise<unknown> {
    const moves = place ? [moveTo(this.#placed(place))] : [];
    this.buttonsDown = [...this.buttonsDown, button];
    return this.#perform(this.#mouseFrame, mouse([...moves, { type: "pointerDown", button: BUTTONS[button] }]));
  }

  async moveTo(point: Point): Promise<void> {
    const { width, height } = this.#tab.context.emulation.device;
    if (this.buttonsDown.length === 0) this.#place = undefined;
    const { x = 0, y = 0, inFrame = { x: 0, y: 0 } } = this.#place ?? {};
    // Firefox refuses a point outside the viewport.
    const within = (value: number, size: number): number => Math.min(Math.max(value, 0), size - 1);
    const own = { x: within(point.x - x + inFrame.x, width), y: within(point.y - y + inFrame.y, height) };
    this.pointer = { x: point.x, y: point.y };
    await this.#perform(this.#mouseFrame, mouse([moveTo(own)]));
    if (this.isDragging) throw unsupported("nativeDrag");
  }

  async buttonUp(button: Button, options?: { cancel: boolean }): Promise<unknown> {
    const wasDragging = this.isDragging;
    this.isDragging = false;
    this.buttonsDown = this.buttonsDown.filter((other) => other !== button);
    // A release in the corner is on another element than the press was, and so makes no click on that.
    const away = options?.cancel ? [moveTo({ x: 0, y: 0 })] : [];
    await this.#perform(this.#mouseFrame, mouse([...away, { type: "pointerUp", button: BUTTONS[button] }]));
    if (wasDragging && !options?.cancel) throw unsupported("nativeDrag");
    return undefined;
  }

  dragFiles(): Promise<never> {
    return Promise.reject(unsupported("nativeDrag"));
  }

  get #mouseFrame(): string {
    return this.#place && this.#tab.frames.get(this.#place.frameId) ? this.#place.frameId : this.#tab.id;
  }

  #placed(place: Place): Point {
    this.#place = place;
    this.pointer = { x: place.x, y: place.y };
    return place.inFrame;
  }

  #heldAs(key: Key): Key | undefined {
    return this.keysDown.find((other) => isSameKey(key, other));
  }

  #notDown(modifiers: Key[]): Key[] {
    return modifiers.filter(({ key }) => !this.keysDown.some((other) => other.key === key));
  }

  async #focusedFrame(context = this.#tab.id): Promise<string> {
    if (this.#tab.frames.count === 1) return context;
    const answer = await this.#tab.session.send("script.callFunction", {
      functionDeclaration: FOCUSED_FRAME,
      target: { context, sandbox: SANDBOX },
      awaitPromise: false,
    });
    return answer.type === "success" && answer.result.type === "window"
      ? this.#focusedFrame(answer.result.value.context)
      : context;
  }

  async #perform(context: string, ...actions: Source[]): Promise<unknown> {
    const { session } = this.#tab;
    const unknown = [...this.#downIn].filter(([key, frames]) => key.text === undefined && !frames.has(context));
    for (const [, frames] of unknown) frames.add(context);
    if (unknown.length > 0)
      await session.send("input.performActions", { context, actions: [keys(unknown.map(([key]) => down(key)))] });
    return session.send("input.performActions", { context, actions });
  }
}
