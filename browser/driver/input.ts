// Input, as whole gestures. Each resolves when the page has handled its events.
import type { Point } from "../model/page-api.ts";

/** `x` and `y` are in the tab's viewport. Some browsers need input sent to the frame, in the frame's own viewport. */
export interface Place extends Point {
  frameId: string;
  inFrame: Point;
}

/** The fields are those of a KeyboardEvent. */
export interface Key {
  key: string;
  code: string;
  keyCode: number;
  /** 1 is the left of two alike, 2 the right, and 3 the number pad. */
  location?: number;
  text?: string;
  /** A person would hold Shift for it. */
  shifted?: boolean;
}

export const isSameKey = (one: Key, other: Key): boolean => (one.code || one.key) === (other.code || other.key);

export type Button = "left" | "middle" | "right";

export interface Click {
  button: Button;
  clicks: number;
  /** Modifier keys, which are pressed in order before the click and let go after it. */
  held: Key[];
}

/**
 * For keys and text, `frameId` is the frame that has the focus, if the caller knows which it is. Keys and buttons that are
 * down apply to all later input in the tab.
 */
export interface InputDriver {
  readonly keysDown: readonly Key[];
  readonly buttonsDown: readonly Button[];
  /** Where the mouse is, in the tab's viewport. */
  readonly pointer: Point;
  click(place: Place, click: Click): Promise<unknown>;
  hover(place: Place): Promise<unknown>;
  tap(place: Place): Promise<unknown>;
  wheel(place: Place, by: Point): Promise<unknown>;
  press(key: Key, held: Key[], frameId?: string): Promise<unknown>;
  /** As `press`, as if no other key were down. For the shortcuts by which a step does its own work. */
  pressAlone(key: Key, held: Key[], frameId?: string): Promise<unknown>;
  /** Enters text as an input method does, with no key events. Without this, a script in the page has to. */
  insertText?(text: string, frameId?: string): Promise<unknown>;
  /** A key that is already down repeats. */
  keyDown(key: Key): Promise<unknown>;
  keyUp(key: Key): Promise<unknown>;
  /** Without a place, where the mouse is. `clicks` is 2 for the second press of a double click. */
  buttonDown(button: Button, place?: Place, clicks?: number): Promise<unknown>;
  /** `point` is in the tab's viewport. If the page begins an HTML5 drag, a driver that cannot drop it throws `unsupported`. */
  moveTo(point: Point): Promise<unknown>;
  /** Drops what is being dragged. With `cancel`, it lets go without a drop. */
  buttonUp(button: Button, options?: { cancel: boolean }): Promise<unknown>;
  /** One stage of dragging files in from outside the browser. The paths are on the browser's machine. */
  dragFiles(stage: "enter" | "over" | "drop" | "cancel", point: Point, paths: string[]): Promise<unknown>;
}
