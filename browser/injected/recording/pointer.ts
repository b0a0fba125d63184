// Clicks and drags. A press is told as a click at once, since it may be the last that the document hears.
import type { Point } from "../../model/page-api.ts";
import type { PageStep } from "../../recording/recording-api.ts";
import { styleOf } from "../dom/look.ts";
import { closest, contains, elementAt } from "../dom/tree.ts";
import { controlFor, isControl, kindOf, opensList } from "../input/controls.ts";
import { liesAt } from "../input/hit.ts";
import { roleOf } from "../targets/roles.ts";
import { changeCounts } from "./changes.ts";
import { checkableFor, filesDropped, watchChecking } from "./choices.ts";
import { isMiddle, type Layout, layoutNow, offsetIn, wayOf } from "./drags.ts";
import { keepIfEffect, keepUnlessTyping, noteFocusMoved } from "./effects.ts";
import { codeEditorAround } from "./field-text.ts";
import { hasOpenedPopup, noteCause, prepareFor } from "./openers.ts";
import { noteScrolling } from "./scrolls.ts";
import { writeWaitForDialog } from "./sliding.ts";
import { fillsViewport, hasOtherInMiddle, isSmall, middleOf, operableAround } from "./meant.ts";
import { ownText, see, seeMeant } from "./seen.ts";
import { amend, beforeNextStep, begin, keep, latestStep, leaveOut, resume, type Step } from "./steps.ts";
import { editCount, fieldFor, noteReached, seeField, wasEdited } from "./typing.ts";
import { modifiersOf, noteArrival } from "./keys.ts";

const BUTTONS = [undefined, "middle", "right"];
/** A hand moves a little during a click, and more while it stays on one button. */
const SLIP_PX = { noted: 3, anywhere: 6, onControl: 30 };
const TALLEST_FIELD_PX = 64;

interface Press {
  step: Step;
  element: Element;
  from: Point;
  box: DOMRect;
  /** It went to a field, where a drag only selects text. */
  inField: boolean;
  changesBefore: typeof changeCounts;
  /** Set once the pointer has moved. */
  layout?: Layout;
  isNative?: boolean;
  /** Called when it has turned out to be a click. */
  clicked?: () => void;
}

let held: Press | undefined;
/** The newest press, and the one before it, with which it may make a double click. */
let presses: Press[] = [];

const pointOf = ({ clientX: x, clientY: y }: MouseEvent): Point => ({ x, y });

function isOnScrollbar(hit: Element, { x, y }: Point): boolean {
  if (hit === document.documentElement) return x >= hit.clientWidth || y >= hit.clientHeight;
  if (hit.scrollHeight <= hit.clientHeight && hit.scrollWidth <= hit.clientWidth) return false;
  const box = hit.getBoundingClientRect();
  const isOutside = x >= box.x + hit.clientLeft + hit.clientWidth || y >= box.y + hit.clientTop + hit.clientHeight;
  return isOutside && /auto|scroll/.test(styleOf(hit).overflow);
}

/** Empty space between things. A click there is usually no more than a habit. */
const isBlank = (element: Element): boolean =>
  element.matches("html,body") ||
  (element.childElementCount > 0 &&
    !isSmall(element) &&
    ownText(element) === "" &&
    !isControl(element) &&
    !operableAround(element));

function placeMatters(element: Element, hit: Element): boolean {
  if (element.matches("canvas,img[ismap],input[type=image]") || roleOf(element) === "slider") return true;
  if (isControl(element) || isSmall(element)) return false;
  // A diagram's node has ports and buttons around its body.
  if (hit instanceof SVGGeometryElement && hit !== element) return !liesAt(hit, middleOf(element));
  const isTrack = element.parentElement?.querySelector("[role=slider]") && element.textContent.trim() === "";
  return (
    Boolean(isTrack) ||
    isBlank(element) ||
    hasOtherInMiddle(element) ||
    (element instanceof SVGElement && !operableAround(element))
  );
}

/** A combobox's field may be no wider than its caret, in a box that passes presses on. A press on the field reaches both. */
function comboboxIn(hit: Element): Element | undefined {
  const isBox = !isControl(hit) && ownText(hit) === "" && hit.getBoundingClientRect().height <= TALLEST_FIELD_PX;
  const field = isBox ? fieldFor(controlFor(hit, ["text"], true)) : undefined;
  if (!field || !opensList(field) || !isSmall(field)) return undefined;
  const { x, y } = middleOf(field);
  return elementAt(x, y) === field ? field : undefined;
}

function pressField(field: Element, fields: PageStep["fields"]): Step {
  const [target, edits] = [seeField(field), editCount()];
  const step = begin("click", field, { targets: { target }, fields, state: "left-out" });
  noteReached(field, target);
  noteArrival(step);
  noteFocusMoved();
  // Typing may be all that follows. If not, the person came to see what the field offers.
  beforeNextStep((next) => {
    const isEntering = editCount() > edits || (next?.element === field && next.verb === "select");
    if (!isEntering && hasOpenedPopup(step)) keep(step);
  });
  return step;
}

export function onPress(event: PointerEvent, hit: Element, focused: Element | null): void {
  const from = pointOf(event);
  held = undefined;
  if (event.button >= BUTTONS.length || !event.isPrimary) return;
  if (isOnScrollbar(hit, from)) return noteScrolling(true);
  const fields = {
    button: BUTTONS[event.button],
    modifiers: modifiersOf(event).length > 0 ? modifiersOf(event) : undefined,
  };
  const field = hit.closest("select") ?? fieldFor(hit) ?? comboboxIn(hit);
  const press = { from, changesBefore: { ...changeCounts }, inField: field !== undefined };
  if (field) held = { ...press, step: pressField(field, fields), element: field, box: field.getBoundingClientRect() };
  else {
    const { element, seen: target } = seeMeant(hit);
    const box = element.getBoundingClientRect();
    const position = placeMatters(element, hit) ? offsetIn(box, from) : undefined;
    // Leaving a field is what makes the page take its text.
    const isIdle = isBlank(element) && !(focused && wasEdited(focused));
    const verb = event.pointerType === "touch" ? "tap" : "click";
    if (fillsViewport(element)) writeWaitForDialog();
    prepareFor(element, target);
    const step = begin(verb, element, {
      targets: { target },
      fields: { ...fields, position },
      state: isIdle ? "if-effect" : "kept",
    });
    const control = checkableFor(hit);
    held = { ...press, step, element, box, clicked: control && watchChecking(step, control) };
  }
  presses = [held, ...presses.slice(0, 1)];
  noteCause(held.step);
}

export function onMove(event: PointerEvent): void {
  if (!held || held.layout || held.inField) return;
  if (Math.hypot(event.clientX - held.from.x, event.clientY - held.from.y) >= SLIP_PX.noted) held.layout = layoutNow();
}

function asDrag(press: Press, end: Point, state: PageStep["state"]): void {
  const { step, element: source, box, from, layout = layoutNow(), isNative = false } = press;
  const way = wayOf({ source, from, layout, isNative }, end);
  // What lands on a surface keeps its distance from the pointer.
  const matters =
    (step.told.fields.position !== undefined || ("to" in way.targets && !isNative)) && !isMiddle(box, from);
  const fields = {
    position: matters ? offsetIn(box, from) : undefined,
    ...way.fields,
    modifiers: step.told.fields.modifiers,
  };
  amend(step, { verb: "drag", targets: { ...step.told.targets, ...way.targets }, fields, state });
}

/** Text that is selected in an editor may be formatted next. */
function keepSelecting(press: Press, end: Point): void {
  const { step, element, box, from } = press;
  if (kindOf(element) !== "rich" || codeEditorAround(element) || getSelection()?.isCollapsed !== false) return;
  const by = { x: Math.round(end.x - from.x), y: Math.round(end.y - from.y) };
  const isDrag = Math.hypot(by.x, by.y) > SLIP_PX.anywhere;
  amend(step, {
    verb: isDrag ? "drag" : "click",
    fields: { ...step.told.fields, position: offsetIn(box, from), ...(isDrag && { by }) },
  });
  keepUnlessTyping(step);
}

export function onRelease(event: PointerEvent, hit: Element): void {
  const [press, end] = [held, pointOf(event)];
  held = undefined;
  if (!press) return;
  if (press.inField) return keepSelecting(press, end);
  const { step, element, box, from, changesBefore } = press;
  const distance = Math.hypot(end.x - from.x, end.y - from.y);
  const now = element.getBoundingClientRect();
  const stayed = Math.hypot(now.x - box.x, now.y - box.y) < distance / 2 && contains(element, hit);
  const isSlip =
    distance <= (stayed && isControl(element) && !step.told.fields.position ? SLIP_PX.onControl : SLIP_PX.anywhere);
  const hasChanged = changeCounts.all > changesBefore.all;
  if (isSlip || event.button !== 0) press.clicked?.();
  // Pressing on an item of a menu that has just opened, in one movement, is two clicks.
  else if (press.layout && opensMenu(element) && !contains(element, hit) && isItem(hit)) clickOn(hit);
  else asDrag(press, end, hasChanged || element.matches("canvas") ? "kept" : "if-effect");
  if (step.told.state === "if-effect") keepIfEffect(step, isSlip ? changesBefore.unhovered : undefined);
}

const opensMenu = (element: Element): boolean => element.matches("[aria-haspopup],[role=combobox]");
const isItem = (hit: Element): boolean => closest(hit, (part) => /^(option|menuitem)/.test(roleOf(part))) !== null;

/** For a click that no press of ours led to, as a screen reader's. */
export function clickOn(hit: Element): void {
  const { element, seen: target } = seeMeant(hit);
  prepareFor(element, target);
  noteCause(begin("click", element, { targets: { target } }));
}

/** The browser has taken the pointer, for its own drag or to scroll. */
export function onCancel(): void {
  if (!held || held.isNative) return;
  leaveOut(held.step);
  noteScrolling(true);
  held = undefined;
}

export function onDragStart(): void {
  if (held) Object.assign(held, { isNative: true, layout: held.layout ?? layoutNow() });
}

export function onDrop(event: DragEvent, hit: Element): void {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (held?.isNative && !held.inField) asDrag(held, pointOf(event), "kept");
  else if (!held && files.length > 0 && !hit.matches("input[type=file]")) filesDropped(hit, see(hit), files);
  held = undefined;
}

/** Without a drop before it, the drag was given up, though a list may have been sorted on the way. */
export function onDragEnd(event: DragEvent): void {
  if (held?.isNative && !held.inField && hasLeftItsPlace(held)) asDrag(held, pointOf(event), "kept");
  else if (held) leaveOut(held.step);
  held = undefined;
}

function hasLeftItsPlace({ element, box }: Press): boolean {
  const now = element.getBoundingClientRect();
  return element.isConnected && Math.hypot(now.x - box.x, now.y - box.y) > SLIP_PX.anywhere;
}

/** Joins the second click of a double click to the first. */
export function onClick({ detail }: MouseEvent): void {
  const [second, first] = presses;
  if (detail < 2 || !second || !first || second.step === first.step || second.clicked) return;
  const [one, other] = [first, second].map(({ step }) =>
    JSON.stringify([step.told.verb, step.told.targets.target?.targets[0], step.told.fields.button]),
  );
  const isSame = first.element === second.element || (one === other && !first.element.isConnected);
  // Counting up with a button is no double click, and a replay must not be cut short by its limit.
  if (!isSame || first.step.told.verb !== "click" || detail > 3) return;
  const clicks = Number(first.step.told.fields.clicks ?? 1) + 1;
  if (second.inField) return amend(second.step, { fields: { ...second.step.told.fields, clicks: detail } });
  const state = latestStep() === second.step ? "kept" : first.step.told.state;
  leaveOut(second.step);
  amend(first.step, { fields: { ...first.step.told.fields, clicks }, state });
  if (state !== "kept") keepIfEffect(first.step, first.changesBefore.unhovered);
  second.step = first.step;
  resume(first.step);
  noteCause(first.step);
}

/** A field's own menu is the browser's, unless the page shows one in its place. */
export function onContextMenu(event: MouseEvent): void {
  const [press] = presses;
  if (press?.inField && press.step.told.fields.button === "right")
    setTimeout(() => event.defaultPrevented && keep(press.step));
}
