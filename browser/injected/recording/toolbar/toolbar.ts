// What the toolbar does. Our listeners come before the page's, so its events end here.
import { cut } from "../../../../base/text.ts";
import type { Point } from "../../../model/page-api.ts";
import type { ToolbarState } from "../../../recording/recording-api.ts";
import { captionOf } from "../../targets/names.ts";
import { roleOf } from "../../targets/roles.ts";
import { surveyIfDue } from "../changes.ts";
import { check } from "../checks.ts";
import { meantBy } from "../meant.ts";
import { hitOf, see } from "../seen.ts";
import { settle, tell } from "../steps.ts";
import { fieldFor } from "../typing.ts";
import { Bar, type Part } from "./bar.ts";
import { hideLayer, layerNow, make, raiseLayer } from "./layer.ts";

const PRESSES = "pointerdown pointerup mousedown mouseup click auxclick dblclick contextmenu".split(" ");
const MOVES = ["pointer", "mouse"].flatMap((kind) =>
  ["move", "over", "out", "enter", "leave"].map((what) => kind + what),
);
export const EVENTS: string[] = [...PRESSES, ...MOVES, "keydown", "keyup", "copy", "toggle"];

const MESSAGE_MS = 4000;
const PROMPTS = {
  pick: "Click an element to copy its target",
  visible: "Click the element that must be visible",
  text: "Click the element whose text to check",
  value: "Click the field whose value to check",
};

let state: ToolbarState | undefined;
let bar: Bar | undefined;
const [mark, markName] = [make("div", "mark"), make("div", "name")];
/** The press that is going on, if it is the toolbar's. `grab` is from the bar's middle. */
let held: { part?: Part; grab: Point } | undefined;
/** The events that follow a press of ours are ours too. */
let ownsPress = false;
let ownsEscape = false;
let messageTimer: number | undefined;
let copying: string | undefined;

function draw(): void {
  if (!state) return;
  if (!state.tool) unmark();
  if (window !== top) return;
  const layer = layerNow();
  bar ??= new Bar();
  if (bar.element.parentNode !== layer) layer?.append(bar.element);
  bar.draw(state);
}

export function show(given: ToolbarState): void {
  if (given.tool !== state?.tool && (given.tool ?? messageTimer === undefined)) {
    clearTimeout(messageTimer);
    messageTimer = undefined;
    bar?.say(given.tool && `${PROMPTS[given.tool]}, or press Esc`);
  }
  state = { ...given, ...(held?.part === "grip" && { place: state?.place }) };
  draw();
}

export function hide(): void {
  state = undefined;
  hideLayer();
}

export function say(title: string, text: string): void {
  bar?.say(title, text);
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => {
    messageTimer = undefined;
    bar?.say();
  }, MESSAGE_MS);
}

/** The page may open a dialog, or replace its body. */
export function stayOnTop(records: MutationRecord[]): void {
  if (!state || window !== top) return;
  if (records.some(({ attributeName }) => attributeName === "open")) raiseLayer();
  if (!bar?.element.isConnected) draw();
}

/** Only a secure page has `navigator.clipboard`. */
export async function copy(text: string): Promise<string> {
  try {
    await navigator.clipboard.writeText(text);
    return "true";
  } catch {
    copying = text;
    const isCopied = document.execCommand("copy");
    copying = undefined;
    return String(isCopied);
  }
}

function change(changes: Partial<ToolbarState>): void {
  if (state) show({ ...state, ...changes });
  tell({ toolbar: changes });
}

function unmark(): void {
  mark.remove();
  markName.remove();
}

/** A check is of what is pointed at, and not of the card or the row that it lies in. */
const pickedBy = (hit: Element): Element => (state?.tool === "value" && fieldFor(hit)) || meantBy(hit);

function markOut(element: Element): void {
  const { x, y, width, height, bottom } = element.getBoundingClientRect();
  const role = roleOf(element);
  markName.textContent = `${role === "generic" ? element.localName : role}  ${cut(captionOf(element), 60)}`;
  Object.assign(mark.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  const top = y >= 26 ? y - 25 : Math.min(bottom + 5, innerHeight - 22);
  Object.assign(markName.style, { left: `${Math.max(0, x - 2)}px`, top: `${top}px` });
  layerNow()?.prepend(mark, markName);
}

function use(tool: NonNullable<ToolbarState["tool"]>, hit: Element): void {
  surveyIfDue();
  settle();
  const element = pickedBy(hit);
  const refusal = tool === "pick" ? tell({ picked: see(element) }) : check(tool, element);
  change({ tool: undefined });
  if (refusal) tell({ say: { title: "Nothing was added", text: refusal } });
}

/** `part` is where the pointer was let go. */
function release(part: Part | undefined): void {
  const pressed = held?.part;
  held = undefined;
  if (pressed === "grip") change({ place: state?.place, tool: state?.tool });
  else if (pressed === "undo" && part === pressed) tell({ undo: true });
  else if (pressed && pressed !== "undo" && part === pressed)
    change({ tool: state?.tool === pressed ? undefined : pressed });
}

function onPointer(event: MouseEvent, part: Part | undefined): void {
  const [hit, point] = [hitOf(event), { x: event.clientX, y: event.clientY }];
  if (event.type === "pointerdown") {
    const { x = 0, y = 0, width = 0, height = 0 } = bar?.element.getBoundingClientRect() ?? {};
    held = event.button === 0 ? { part, grab: { x: point.x - x - width / 2, y: point.y - y - height / 2 } } : undefined;
    if (held && !part && state?.tool && hit) use(state.tool, hit);
  } else if (event.type === "pointermove" && held?.part === "grip" && state) {
    const { clientWidth } = document.documentElement;
    state.place = { x: (point.x - held.grab.x) / clientWidth, y: (point.y - held.grab.y) / innerHeight };
    draw();
  } else if (event.type === "pointerup") {
    release(part);
  }
}

function takesPointer(event: MouseEvent): boolean {
  const { type, buttons } = event;
  // A click that a key caused has no place.
  if (PRESSES.includes(type) && event instanceof PointerEvent && event.pointerType === "") return false;
  // A release above a frame goes to that frame.
  if (held && buttons === 0 && MOVES.includes(type)) release(undefined);
  const isPagesDrag = !ownsPress && type !== "pointerdown" && (buttons !== 0 || PRESSES.includes(type));
  const part = isPagesDrag ? undefined : bar?.partAt({ x: event.clientX, y: event.clientY });
  if (type === "pointerdown") ownsPress = part !== undefined || state?.tool !== undefined;
  if (type === "pointermove") {
    const hit = hitOf(event);
    bar?.point(held ? undefined : part);
    if (state?.tool && hit && !part) markOut(pickedBy(hit));
    else unmark();
  } else if (type === "pointerout" && (!event.relatedTarget || hitOf(event) !== document.body)) unmark();
  const isOurs = PRESSES.includes(type) ? ownsPress : part !== undefined || held !== undefined;
  if (isOurs) onPointer(event, part);
  return isOurs;
}

function takesKey({ type, key }: KeyboardEvent): boolean {
  if (key !== "Escape") return false;
  if (type === "keydown") ownsEscape = state?.tool !== undefined;
  if (type === "keydown" && ownsEscape) change({ tool: undefined });
  return ownsEscape;
}

/** Whether the event is the toolbar's. If so, the page does not get it. */
export function takes(event: Event): boolean {
  if (!state || !EVENTS.includes(event.type)) return false;
  if (event.type === "toggle" && window === top) raiseLayer();
  const isCopy = event instanceof ClipboardEvent && copying !== undefined;
  if (isCopy) event.clipboardData?.setData("text/plain", copying ?? "");
  const isOurs =
    event instanceof MouseEvent ? takesPointer(event) : event instanceof KeyboardEvent ? takesKey(event) : isCopy;
  if (!isOurs) return false;
  event.stopImmediatePropagation();
  // Cancelling `pointerdown` would withhold `mousedown`, and only cancelling that keeps the focus where it is.
  if (event.type !== "pointerdown") event.preventDefault();
  return true;
}
