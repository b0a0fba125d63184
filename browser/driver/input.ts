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

export interface Click {
  button: "left" | "middle" | "right";
  clicks: number;
  /** Modifier keys, which are pressed in order before the click and let go after it. */
  held: Key[];
}

/** For keys and text, `frameId` is the frame that has the focus, if the caller knows which it is. */
export interface InputDriver {
  click(place: Place, click: Click): Promise<unknown>;
  hover(place: Place): Promise<unknown>;
  tap(place: Place): Promise<unknown>;
  wheel(place: Place, by: Point): Promise<unknown>;
  press(key: Key, held: Key[], frameId?: string): Promise<unknown>;
  /** Enters text as an input method does, with no key events. */
  insertText(text: string, frameId?: string): Promise<unknown>;
  beginDrag(): Promise<DragDriver>;
}

/** A drag comes in parts, because its destination may only appear once it has begun. */
export interface DragDriver {
  press(place: Place): Promise<unknown>;
  /** `point` is in the tab's viewport. If the page begins an HTML5 drag, a driver that cannot drop it throws `unsupported`. */
  moveTo(point: Point): Promise<unknown>;
  release(): Promise<unknown>;
  /** Lets go without dropping. */
  cancel(): void;
  /** Always called last. */
  end(): void;
}
