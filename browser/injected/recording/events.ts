// Hands each event of a person's to the part that knows it. What the page dispatches by itself is never a step.
import { focusedElement } from "../dom/tree.ts";
import { kindOf } from "../input/controls.ts";
import { changeCounts, type ChangeListeners, surveyAfterMove, surveyIfDue, surveySoon } from "./changes.ts";
import { arrowedTo, onFilesEvent, selected, watchFiles } from "./choices.ts";
import { isOpaque } from "./field-text.ts";
import { isCharacter, onKey, onTabbedTo } from "./keys.ts";
import { forgetOpener, hasHovered, noteAppearances, noteHover, noteMoved } from "./openers.ts";
import * as pointer from "./pointer.ts";
import { noteScroll, noteScrolledIn, noteScrolling } from "./scrolls.ts";
import { noteNameAtHover, noteRenaming } from "./seen.ts";
import { noteTransition } from "./sliding.ts";
import { settle, tell } from "./steps.ts";
import * as typing from "./typing.ts";

/** A click within this time of a key or a press is what that caused. */
const CAUSED_MS = 1000;

/** The person's newest key or press, and when its last event came. */
let move: { event: Event; at: number } | undefined;
/** The newest event of a key that types a character. */
let typed: KeyboardEvent | undefined;

function startMove(event: Event): void {
  surveyIfDue();
  settle();
  noteScrolling(false);
  move = { event, at: performance.now() };
  surveySoon();
}

function goOnMoving(): void {
  if (move) move.at = performance.now();
  surveySoon();
}

/** The key that led to the event, if one did. */
const keyBehind = ({ timeStamp }: Event): string =>
  move?.event instanceof KeyboardEvent && timeStamp - move.at < CAUSED_MS ? move.event.key : "";

function mayEdit(_: Event, hit: Element): void {
  const field = typing.fieldFor(hit);
  if (field && !isOpaque(field)) typing.mayEdit(field, false);
}

function onInput(event: Event, hit: Element): void {
  if (hit instanceof HTMLSelectElement) return selected(hit);
  const field = typing.fieldFor(hit);
  // A page's own `execCommand` gives a trusted event too, though none comes before it.
  if (field && !isOpaque(field) && (typing.isEditing(field) || !(event instanceof InputEvent))) typing.edited(field);
}

function onClick(event: MouseEvent, hit: Element): void {
  if (hit instanceof HTMLInputElement && hit.type === "radio" && keyBehind(event).startsWith("Arrow")) arrowedTo(hit);
  else if (event.detail === 0 && (!move || event.timeStamp - move.at > CAUSED_MS)) pointer.clickOn(hit);
  else pointer.onClick(event);
}

type Handlers = { [Type in keyof WindowEventMap]?: (event: WindowEventMap[Type], hit: Element) => void };

export const HANDLERS: Handlers = {
  pointerdown(event, hit) {
    startMove(event);
    pointer.onPress(event, hit, focusedElement());
    noteNameAtHover(undefined);
  },
  pointermove(event) {
    noteMoved();
    pointer.onMove(event);
  },
  pointerup(event, hit) {
    goOnMoving();
    pointer.onRelease(event, hit);
  },
  pointercancel: pointer.onCancel,
  pointerover(event, hit) {
    if (event.buttons !== 0 || event.pointerType === "touch") return;
    const place = { x: event.clientX, y: event.clientY };
    noteHover(hit, place);
    surveyAfterMove();
    // The time that the survey took must not count as the page's.
    noteHover(hit, place);
    noteNameAtHover(hit);
  },
  click: onClick,
  contextmenu: pointer.onContextMenu,
  dragstart: pointer.onDragStart,
  drop: pointer.onDrop,
  dragend: pointer.onDragEnd,
  keydown(event, hit) {
    startMove(event);
    typed = isCharacter(event) ? event : undefined;
    onKey(event, hit);
  },
  keyup(event) {
    goOnMoving();
    typed = isCharacter(event) ? event : undefined;
  },
  focusin(event, hit) {
    if (keyBehind(event) === "Tab") onTabbedTo(hit);
  },
  beforeinput(event, hit) {
    // The keys for bold and italic are steps of their own.
    if (!event.inputType.startsWith("format")) mayEdit(event, hit);
  },
  paste: mayEdit,
  cut: mayEdit,
  compositionstart: mayEdit,
  input: onInput,
  cancel(event, hit) {
    if (hit instanceof HTMLInputElement) onFilesEvent(event, hit);
  },
  wheel: () => noteScrolling(true),
  transitionrun(_, hit) {
    noteTransition(hit);
    surveySoon();
  },
  transitionend: surveySoon,
  animationend: surveySoon,
  toggle: surveySoon,
};

/** For the events that count whoever caused them. */
export function onAnyEvent(event: Event, hit: Element | undefined): void {
  if (event.type === "scroll") noteScroll(event);
  else if (event.type === "click" && hit instanceof HTMLInputElement && kindOf(hit) === "file") watchFiles(hit);
  else if (event.type === "input" && hit instanceof HTMLInputElement && kindOf(hit) === "file")
    onFilesEvent(event, hit);
  else if (event.type === "pagehide" && event.isTrusted) {
    settle();
    typing.endEdit();
    if (window === top) tell({ leaving: { url: location.href, itself: window.closed } });
  }
}

export const CHANGE_LISTENERS: ChangeListeners = {
  appeared: noteAppearances,
  vanished: forgetOpener,
  mutated(records) {
    noteScrolledIn(records);
    noteRenaming();
    if (!hasHovered()) changeCounts.unhovered++;
    // An observer is called after each listener, so an event that is still on its way is the cause of these changes.
    if (typed?.type === "keyup" && typed.eventPhase !== Event.NONE) typing.noteKeysMatter();
  },
};
